#pragma once

#include "deploy/device_client.hpp"
#include "flags.hpp"

// What keeps a command from wiping the lessons on a real device.

namespace polycirc::host::cli {

void add_discard_flag(Flags& flags, TargetOptions& target);

/// Refuses a device that runs this model, if it has learnt something that the model's file lacks.
void check_file_has_lessons(DeviceClient& device, const Model& model, const std::string& file,
                            const TargetOptions& target);
/// Refuses to load a model over lessons that are kept nowhere else.
void check_can_load(DeviceClient& device, const Model& model, const std::string& file,
                    const TargetOptions& target);

}  // namespace polycirc::host::cli
