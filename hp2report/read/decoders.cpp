#include "hp2report/read/decoders.hpp"

#define ZLIB_CONST
#include <iconv.h>
#include <zlib.h>
#include <zstd.h>

#include <cerrno>
#include <new>

#include "hp2report/read/limits.hpp"

namespace dragnet::report {
namespace {

class Decoder : public Source {
 public:
  explicit Decoder(Input packed) : packed_(std::move(packed)) {}
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  std::size_t read(char* into, std::size_t room) final {
    while (failure_.empty()) {
      const std::string_view window = packed_.peek(4);
      const Progress progress = step(window, into, room);
      packed_.consume(progress.taken);
      given_ += progress.given;
      if (given_ > limits::kUnpackedBytes + limits::kUnpackRatio * packed_.offset()) {
        throw Refusal(
            "it unpacks to more than {} times its size, like a decompression bomb; if you trust "
            "it, unpack it first",
            limits::kUnpackRatio);
      }
      if (progress.given > 0) return progress.given;
      if (progress.taken > 0 || !failure_.empty()) continue;
      if (!packed_.trouble().empty()) throw Damage(packed_.trouble());
      if (!whole_) throw Damage("the compressed data is cut short");
      return 0;
    }
    throw Damage(failure_);
  }

 protected:
  struct Progress {
    std::size_t taken = 0;
    std::size_t given = 0;
  };
  virtual Progress step(std::string_view packed, char* into, std::size_t room) = 0;

  bool whole_ = true;  // it could end here
  std::string failure_;

 private:
  Input packed_;
  std::uint64_t given_ = 0;
};

constexpr std::string_view kGzipMagic = "\x1f\x8b";

class GzipDecoder : public Decoder {
 public:
  explicit GzipDecoder(Input packed) : Decoder(std::move(packed)) {
    if (inflateInit2(&stream_, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  ~GzipDecoder() override { inflateEnd(&stream_); }

 private:
  Progress step(std::string_view packed, char* into, std::size_t room) override {
    // As in gzip, members may follow one another, and padding after the last is ignored.
    if (whole_ && !packed.starts_with(kGzipMagic)) return {};
    stream_.next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream_.avail_in = static_cast<uInt>(packed.size());
    stream_.next_out = reinterpret_cast<Bytef*>(into);
    stream_.avail_out = static_cast<uInt>(room);
    const int status = inflate(&stream_, Z_NO_FLUSH);
    whole_ = status == Z_STREAM_END;
    if (whole_) {
      inflateReset(&stream_);
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
      failure_ = fmt::format("gzip: {}", stream_.msg != nullptr ? stream_.msg : zError(status));
    }
    return {packed.size() - stream_.avail_in, room - stream_.avail_out};
  }

  z_stream stream_{};
};

class ZstdDecoder : public Decoder {
 public:
  explicit ZstdDecoder(Input packed) : Decoder(std::move(packed)), stream_(ZSTD_createDStream()) {
    if (stream_ == nullptr) throw std::bad_alloc();
  }
  ~ZstdDecoder() override { ZSTD_freeDStream(stream_); }

 private:
  Progress step(std::string_view packed, char* into, std::size_t room) override {
    if (whole_ && packed.empty()) return {};
    ZSTD_inBuffer in{packed.data(), packed.size(), 0};
    ZSTD_outBuffer out{into, room, 0};
    const std::size_t status = ZSTD_decompressStream(stream_, &out, &in);
    whole_ = status == 0;
    if (ZSTD_isError(status) != 0) failure_ = fmt::format("zstd: {}", ZSTD_getErrorName(status));
    return {in.pos, out.pos};
  }

  ZSTD_DStream* stream_;
};

// What PowerShell's `>` makes of a text file.
class Utf16Decoder : public Decoder {
 public:
  explicit Utf16Decoder(Input packed)
      : Decoder(std::move(packed)), converter_(iconv_open("UTF-8", "UTF-16")) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) throw Refusal("cannot convert UTF-16");
  }
  ~Utf16Decoder() override { iconv_close(converter_); }

 private:
  Progress step(std::string_view packed, char* into, std::size_t room) override {
    char* from = const_cast<char*>(packed.data());
    std::size_t unread = packed.size();
    std::size_t unused = room;
    const std::size_t status = iconv(converter_, &from, &unread, &into, &unused);
    if (status == static_cast<std::size_t>(-1) && errno == EILSEQ) failure_ = "invalid UTF-16";
    return {packed.size() - unread, room - unused};
  }

  iconv_t converter_;
};

bool starts_as_zstd(std::string_view start) {
  // pzstd starts with a skippable frame.
  return start.starts_with("\x28\xb5\x2f\xfd") ||
         (start.size() >= 4 && (start[0] & 0xF0) == 0x50 && start.substr(1, 3) == "\x2a\x4d\x18");
}

}  // namespace

Input decoded(Input input) {
  if (input.peek(4).starts_with(kGzipMagic)) {
    input = Input(std::make_unique<GzipDecoder>(std::move(input)));
  } else if (starts_as_zstd(input.window())) {
    input = Input(std::make_unique<ZstdDecoder>(std::move(input)));
  }
  if (input.peek(2).starts_with("\xff\xfe") || input.window().starts_with("\xfe\xff")) {
    input = Input(std::make_unique<Utf16Decoder>(std::move(input)));
  }
  return input;
}

}  // namespace dragnet::report
