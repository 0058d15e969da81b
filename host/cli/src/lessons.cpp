#include "lessons.hpp"

#include "deploy/board_target.hpp"
#include "model/target.hpp"
#include "support/text.hpp"

namespace polycirc::host::cli {
namespace {

/// A name that the remedy can write to without losing anything itself.
std::string unused_name() {
  std::string name = "from-device.pcirc";
  for (int number = 2; exists(Path(name)); ++number)
    name = fmt::format("from-device-{}.pcirc", number);
  return name;
}

std::string reading_command(const std::string& model_word, const TargetOptions& target) {
  return fmt::format("polycirc device read {} -o {} --on {} --port {}", model_word, unused_name(),
                     shell_word(target.name), shell_word(target.port));
}

}  // namespace

void add_discard_flag(Flags& flags, TargetOptions& target) {
  flags->add_flag("--discard-lessons", target.discards_lessons,
                  "With --port: go on even if the device has learnt what the file lacks");
}

void check_file_has_lessons(DeviceClient& device, const Model& model, const std::string& file,
                            const TargetOptions& target) {
  if (target.discards_lessons || device.lesson_status().lessons == link::Lessons::none ||
      device.read_counters(model.counter_count()) == open_host(model, true)->counters())
    return;
  throw InputError(
      "{} holds lessons that {} lacks, so it was left as it is. To keep them, run `{}`, and use "
      "{} in its place. To drop them, add --discard-lessons.",
      device.name(), file, reading_command(shell_word(file), target), unused_name());
}

void check_can_load(DeviceClient& device, const Model& model, const std::string& file,
                    const TargetOptions& target) {
  const DeviceClient::LessonStatus status = device.lesson_status();
  if (target.discards_lessons || status.lessons != link::Lessons::only_here) return;
  if (model.learning_state() && difference_from(device, model, true).empty())
    return check_file_has_lessons(device, model, file, target);
  throw InputError(
      "{} {} lessons that loading {} would wipe, so it was left as it is. To keep them, run `{}`, "
      "where MODEL is the one that it runs, and load again{}. To drop them, add --discard-lessons.",
      device.name(), status.is_guess ? "may hold" : "holds", file, reading_command("MODEL", target),
      status.is_guess ? " with --discard-lessons" : "");
}

}  // namespace polycirc::host::cli
