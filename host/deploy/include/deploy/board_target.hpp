#pragma once

#include "deploy/board.hpp"
#include "deploy/connection.hpp"
#include "deploy/device_client.hpp"
#include "deploy/open_target.hpp"

namespace polycirc::host {

/// How a device shows that it does not run this model, or could not learn it. Empty if it does.
std::string_view difference_from(DeviceClient& client, const Model& model, bool learner);
/// Refuses a device that differs so.
void check_runs_model(DeviceClient& device, const Model& model, const Board& board, bool learner);

/// A board over the serial protocol. It is a real one if `options` names a port.
std::unique_ptr<Target> open_board(const Model& model, const Board& board,
                                   const TargetOptions& options,
                                   std::unique_ptr<Connection> connection);

}  // namespace polycirc::host
