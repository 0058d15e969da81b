#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/recording_files.hpp"
#include "data/recordings.hpp"

namespace polycirc::host {

// The rules that all formats share.

void check_size(const std::string& source, std::uint64_t channels, std::uint64_t samples);

std::vector<std::string> positional_names(std::size_t count);
bool are_unnamed(std::span<const std::string> names);
/// As it is spelt, or else in any letter case.
std::optional<std::size_t> find_name(std::span<const std::string> names, std::string_view name);

/// Leaves just the channels of `owner`, in its order: by name, or by position if either has none.
void match_channels(Recordings& recordings, std::span<const std::string> wanted,
                    const std::string& owner);

void keep_channels(Recordings& recordings, std::span<const std::size_t> chosen);

/// Refuses a channel whose unit is not that of `owner`, which has the same channels.
void check_units(const Recordings& recordings, const std::string& owner,
                 std::span<const std::string> wanted);

/// `before` is the number of the recording's values that come before these.
void require_finite(std::span<const double> values, std::size_t before, std::size_t channels,
                    const std::string& place);

/// Adds a whole example, less the NaN that pads its end. Any other NaN is refused.
void add_case(Recordings& recordings, std::vector<double> values, std::string place);

void add_label(std::optional<Labels>& labels, std::string_view column_name, std::string_view label);

/// Leaves out, with a warning, those of a log's channels that count its lines or number its takes.
/// They predict the label in training, and say nothing in the field.
void leave_out_leaks(Recordings& recordings, const RecordingRequest& request);

}  // namespace polycirc::host
