#include <fmt/format.h>

#include "commands.hpp"
#include "deploy/board_target.hpp"
#include "deploy/connection.hpp"
#include "deploy/device_client.hpp"
#include "deploy/firmware.hpp"
#include "engine.hpp"
#include "lessons.hpp"
#include "stages/stored_model.hpp"
#include "support/error.hpp"

namespace polycirc::host::cli {
namespace {

struct DeviceArguments : CommonOptions {
  std::string action;
  std::string model;
  std::string output;
  TargetOptions target;
};

using link::Greeting;

std::string_view name_of(link::SlotState state) {
  switch (state) {
    case link::SlotState::blank: return "blank";
    case link::SlotState::valid: return "valid";
    case link::SlotState::damaged: return "damaged";
    case link::SlotState::foreign: return "foreign";
  }
  return "unknown";
}

void print_status(DeviceClient& device, bool as_json) {
  const Greeting& greeting = device.greeting();
  Json json = {{"structure_id", fmt::format("{:08X}", greeting.structure_id)},
               {"classes", greeting.classes},
               {"row_bytes", greeting.row_bytes},
               {"learns", greeting.can(Greeting::learns)}};
  if (greeting.can(Greeting::stores)) {
    const DeviceClient::StoreStatus store = device.store_status();
    json["records_written"] = store.sequence;
    for (const link::SlotState state : store.slots) json["slots"].push_back(name_of(state));
  }
  if (as_json) return print_json(json);
  std::vector<std::vector<std::string>> lines;
  for (const auto& [key, value] : json.items()) {
    lines.push_back({key, value.is_string() ? value.get<std::string>() : value.dump()});
  }
  print_columns(lines, 2);
}

void device_command(const DeviceArguments& arguments) {
  const std::string& action = arguments.action;
  const Board& board = board_named(arguments.target.name);
  const bool takes_model = action == "load" || action == "read";
  if (takes_model == arguments.model.empty() || (action == "read") == arguments.output.empty()) {
    throw InputError(
        "use one of: device status, device save, device load MODEL, device read MODEL -o MODEL2.");
  }
  std::optional<StoredModel> model;
  if (takes_model) model = StoredModel::load(arguments.model);
  if (arguments.target.design.engine ||
      (action == "load" && std::holds_alternative<Fpga>(board.chip) && implies_engine(**model))) {
    if (action == "save" || action == "read")
      throw InputError("the engine does not learn, so it has nothing to {}. Use status or load.",
                       action);
    return manage_engine(model ? &**model : nullptr, arguments.target, arguments.json);
  }
  if (action == "read") {
    require_learning_state(**model);
    check_can_write_file(arguments.output);
  }

  const auto connection = Connection::serial(board, arguments.target.port);
  DeviceClient device(connection->channel(), connection->patience());
  if (action == "save") {
    device.save();
  } else if (action == "load") {
    check_fits_protocol(**model, board);
    check_can_load(device, **model, arguments.model, arguments.target);
    device.load(device_model(**model, device.greeting().can(Greeting::built_to_learn))->bytes());
  } else if (action == "read") {
    check_runs_model(device, **model, board, true);
    with_counters(**model, device.read_counters((*model)->counter_count())).save(arguments.output);
    device.mark_copied();
  }
  print_status(device, arguments.json);
}

}  // namespace

void add_device(CLI::App& app) {
  auto [flags, arguments] =
      add_command(app, "device", device_command, "Manage a board that is plugged in",
                  "read model.pcirc -o learnt.pcirc --on microbit --port /dev/ttyACM0");
  flags
      .text("ACTION", arguments.action, "",
            "status; save what it has learnt; load MODEL; read MODEL's counters back")
      ->required()
      ->check(CLI::IsMember({"status", "save", "load", "read"}));
  flags.text("MODEL", arguments.model, "", "For load and read");
  flags.text("-o,--output", arguments.output, "MODEL", "For read: the file to write");
  flags.text("--on", arguments.target.name, "BOARD", "The kind of board")->required();
  flags.text("--port", arguments.target.port, "DEVICE", "Its serial port")->required();
  add_discard_flag(flags, arguments.target);
  flags.engine(arguments.target.design);
}

}  // namespace polycirc::host::cli
