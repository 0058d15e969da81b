#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats.hpp"

// Takes that have a file for each sensor, as phone apps save them. A take's channels are called
// after both, as in "Gyroscope x".

namespace polycirc::host {

/// Those of a model's channels that are named for this file's sensor, without that name.
std::vector<std::string> channels_in_sensor_file(const Path& path,
                                                 std::span<const std::string> channels);
/// The sensors among these files that such channels are named for.
std::size_t count_sensors(std::span<const Path> paths, std::span<const std::string> channels);
/// Whether `name` is that of the file's sensor, as --ignore may give it.
bool names_sensor_of(const Path& path, const std::string& name);

/// The sensors of the first take that has several by its files' names, or none.
std::vector<std::string> sensors_by_name(std::span<const Path> paths);

/// Makes one file of those of each take, over the times that they all cover. If `are_sensors`, the
/// model has shown that they are.
std::vector<RecordingFile> join_sensors(std::vector<RecordingFile> files, bool are_sensors);

}  // namespace polycirc::host
