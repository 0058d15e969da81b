#include <fmt/format.h>

#include "host/cli/commands.hpp"
#include "host/cli/output.hpp"
#include "host/flows/firmware.hpp"
#include "host/model/stored_model.hpp"
#include "host/support/error.hpp"
#include "host/support/text.hpp"
#include "host/targets/board_target.hpp"
#include "host/targets/connection.hpp"
#include "host/targets/device_client.hpp"

namespace polycirc::host::cli {
namespace {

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
  std::vector<std::vector<std::string>> table;
  for (const auto& [key, value] : json.items()) {
    table.push_back({key, value.is_string() ? value.get<std::string>() : value.dump()});
  }
  print_table(table, 2);
}

}  // namespace

void device_command(const Arguments& arguments) {
  const std::string& action = arguments.action;
  const Board& board = board_named(arguments.board);
  const bool takes_model = action == "load" || action == "read";
  if (takes_model == arguments.model.empty() || (action == "read") == arguments.output.empty()) {
    throw InputError(
        "use one of: device status, device save, device load MODEL, device read MODEL -o MODEL2.");
  }
  std::optional<StoredModel> model;
  if (takes_model) model = StoredModel::load(arguments.model);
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
    device.load(device_model(**model, device.greeting().can(Greeting::built_to_learn))->bytes());
  } else if (action == "read") {
    check_runs_model(device.greeting(), connection->channel().name(), **model, board, true);
    with_counters(**model, device.read_counters((*model)->network().entry_count()))
        .save(arguments.output);
  }
  print_status(device, arguments.json);
}

}  // namespace polycirc::host::cli
