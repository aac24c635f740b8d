#include "hp2report/page/write/shell.hpp"

namespace dragnet::report::page {

Shell shell() {
  static constexpr char kDocument[] =
#include "shell.inc"
      ;
  constexpr std::string_view kSlot = "@ARCHIVE@";
  const std::string_view document(kDocument, sizeof kDocument - 1);
  const std::size_t slot = document.find(kSlot);
  return {document.substr(0, slot), document.substr(slot + kSlot.size())};
}

}  // namespace dragnet::report::page
