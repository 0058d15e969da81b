#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>

#include "host/support/system/system.hpp"
#include "support/error.hpp"

namespace polycirc::host::os {

Descriptor open_file(const Path& path, int flags) {
  return Descriptor(::_wopen(path.c_str(), flags | O_BINARY | O_NOINHERIT, S_IREAD | S_IWRITE));
}

bool settle(const Descriptor& file, const Path& /*replaced*/) {
  return ::_commit(file.get()) == 0;  // its permissions come from its folder
}

Path make_temporary_folder() {
  // Each user has a temporary folder of their own.
  for (unsigned attempt = 0;; ++attempt) {
    Path folder = std::filesystem::temp_directory_path() /
                  fmt::format("polycirc-{}-{}", ::GetCurrentProcessId(), attempt);
    if (create_directory(folder)) return folder;
  }
}

std::optional<Path> as_program(const Path& /*path*/) {
  return std::nullopt;
}

bool claim_port(PortHandle port) {
  ::PurgeComm(port, PURGE_RXCLEAR);
  return true;  // it could not have been opened twice
}

}  // namespace polycirc::host::os
