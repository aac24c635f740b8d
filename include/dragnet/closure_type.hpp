// GHC's closure types, by the numbers that IPE records carry.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace dragnet {

// Only the types that this runtime makes have a name here. The five numbers after `constr`,
// `fun` and `thunk` are their small shapes.
enum class ClosureType : std::uint8_t {
  invalid = 0,
  constr = 1,
  fun = 8,
  thunk = 15,
  thunk_static = 21,
  pap = 25,
  ind = 27,
  ind_static = 28,
  ret_small = 30,
  ret_big = 31,
  ret_fun = 32,
  update_frame = 33,
  catch_frame = 34,
  underflow_frame = 35,
  stop_frame = 36,
  blackhole = 38,
  mvar = 39,
  arr_words = 42,
  mut_arr_ptrs = 43,
  frozen_arr_ptrs = 46,
  mut_var = 47,
  prim = 50,
};

// Empty for a number that GHC does not define.
constexpr std::string_view closure_type_name(unsigned number) {
  constexpr auto names = std::to_array<std::string_view>({
      // clang-format off
      "INVALID_OBJECT", "CONSTR", "CONSTR_1_0", "CONSTR_0_1", "CONSTR_2_0", "CONSTR_1_1",
      "CONSTR_0_2", "CONSTR_NOCAF", "FUN", "FUN_1_0", "FUN_0_1", "FUN_2_0", "FUN_1_1", "FUN_0_2",
      "FUN_STATIC", "THUNK", "THUNK_1_0", "THUNK_0_1", "THUNK_2_0", "THUNK_1_1", "THUNK_0_2",
      "THUNK_STATIC", "THUNK_SELECTOR", "BCO", "AP", "PAP", "AP_STACK", "IND", "IND_STATIC",
      "RET_BCO", "RET_SMALL", "RET_BIG", "RET_FUN", "UPDATE_FRAME", "CATCH_FRAME",
      "UNDERFLOW_FRAME", "STOP_FRAME", "BLOCKING_QUEUE", "BLACKHOLE", "MVAR_CLEAN", "MVAR_DIRTY",
      "TVAR", "ARR_WORDS", "MUT_ARR_PTRS_CLEAN", "MUT_ARR_PTRS_DIRTY",
      "MUT_ARR_PTRS_FROZEN_DIRTY", "MUT_ARR_PTRS_FROZEN_CLEAN", "MUT_VAR_CLEAN", "MUT_VAR_DIRTY",
      "WEAK", "PRIM", "MUT_PRIM", "TSO", "STACK", "TREC_CHUNK", "ATOMICALLY_FRAME",
      "CATCH_RETRY_FRAME", "CATCH_STM_FRAME", "WHITEHOLE", "SMALL_MUT_ARR_PTRS_CLEAN",
      "SMALL_MUT_ARR_PTRS_DIRTY", "SMALL_MUT_ARR_PTRS_FROZEN_DIRTY",
      "SMALL_MUT_ARR_PTRS_FROZEN_CLEAN", "COMPACT_NFDATA", "CONTINUATION", "ANN_FRAME",
      // clang-format on
  });
  return number < names.size() ? names[number] : std::string_view();
}

}  // namespace dragnet
