#pragma once

#include <functional>

#include "commands.hpp"
#include "deploy/bitstream.hpp"
#include "deploy/firmware.hpp"
#include "emit/export.hpp"

// What `emit` and `build` do alike for a model and for a user's circuit: they write into the folder
// of -o, and say what is there.

namespace polycirc::host::cli {

struct FolderOptions : CommonOptions {
  std::string output;

  void add_output(Flags& flags) { flags.output(output, "DIR", "The folder to write into"); }
};

struct BuildOptions : FolderOptions {
  std::string board;
  std::optional<double> required_mhz;
  hw::DesignOptions design;

  void add_board(Flags& flags);
};

/// `json` has any keys beside the list of files.
void deliver_files(FileSet files, const std::string& first_file, Json json,
                   const FolderOptions& arguments);
/// Builds a bitstream or firmware, whichever the board takes.
void deliver_build(const Board& board, const BuildOptions& arguments,
                   const std::function<FpgaJob()>& make_job,
                   const std::function<Firmware()>& make_firmware);

}  // namespace polycirc::host::cli
