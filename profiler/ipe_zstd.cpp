// Apart from the map, so that only a program with compressed batches links zstd.
#include <zstd.h>

#include <cstdio>
#include <memory>

#include "dragnet/ipe.hpp"

namespace dragnet {

std::string unpack_zstd(const IpeBatch& batch) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                     ZSTD_freeDCtx);
  // Streamed, because a frame need not state its size.
  std::string text;
  ZSTD_inBuffer in{batch.text.data(), batch.text.size(), 0};
  for (std::size_t more = 1; more != 0;) {
    const std::size_t done = text.size();
    text.resize(done + ZSTD_DStreamOutSize());
    ZSTD_outBuffer out{text.data(), text.size(), done};
    more = ZSTD_decompressStream(context.get(), &out, &in);
    const bool stuck = more != 0 && in.pos == in.size && out.pos < out.size;
    if (ZSTD_isError(more) != 0 || stuck) {
      std::fprintf(stderr, "dragnet: %zu IPE records are lost: %s\n", batch.addresses.size(),
                   ZSTD_isError(more) != 0 ? ZSTD_getErrorName(more) : "their batch is cut short");
      return {};
    }
    text.resize(out.pos);
  }
  return text;
}

}  // namespace dragnet
