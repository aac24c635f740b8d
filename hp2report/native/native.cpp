#include "hp2report/native/native.hpp"

#include "hp2report/base/refusal.hpp"
#include "hp2report/native/call_tree.hpp"
#include "hp2report/native/roll_up.hpp"
#include "hp2report/native/save_names.hpp"
#include "hp2report/native/symboliser.hpp"

namespace dragnet::report::native {

void prepare(Profile& profile, const Options& options) {
  if (!profile.is_native()) {
    if (options.skip.empty() && options.focus.empty() && !options.roll_up && !options.save_names) {
      return;
    }
    throw Refusal(
        "--skip, --focus, --roll-up and --save-names are for logs of native programs; "
        "--match and --hide select bands in any");
  }
  auto log = std::make_shared<NativeLog>(read_native_log(profile));
  name_frames(*log, options.debug_folders);
  if (options.save_names) save_names(profile, *log);
  rewrite_stacks(profile, *log, options.skip, options.focus);
  if (options.roll_up) apply(roll_up(profile, kSmallSite), profile);
  profile.era_names = log->phases;
  profile.native_log = std::move(log);
}

}  // namespace dragnet::report::native
