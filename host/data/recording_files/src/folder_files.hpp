#pragma once

#include <span>
#include <string>
#include <vector>

#include "support/files.hpp"

// Which of a folder's files are data.

namespace polycirc::host {

bool is_folder(const std::string& path);
bool is_sound(const Path& path);
bool is_picture(const Path& path);

/// In order of bytes, so that it is the same on every machine. What systems and their users leave
/// beside data, such as a recycle bin or a licence, is not among them.
std::vector<Path> list_files(const Path& folder);
/// Whether pictures far outnumber its other data. A few among recordings only illustrate them.
bool is_mostly_pictures(const Path& folder);
/// Sounds, then tables, then plain text, for those kinds that there are. Text beside sounds only
/// describes them, so just the first kind that holds samples is read.
std::vector<std::vector<Path>> by_kind_of_recording(std::span<const Path> files);

/// Warns of the files that were not `used`, and names any subfolder that gave nothing. Both lists
/// are sorted.
void warn_of_unused(const Path& folder, std::span<const Path> files, std::span<const Path> used);

}  // namespace polycirc::host
