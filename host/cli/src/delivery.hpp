#pragma once

#include <functional>

#include "commands.hpp"
#include "deploy/bitstream.hpp"
#include "deploy/firmware.hpp"
#include "emit/export.hpp"
#include "emit/output_folder.hpp"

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

void print_flashing(const std::string& command, const Board& board);
void print_areas(const FpgaBuild& built, const Fpga& fpga, bool is_engine);
/// The keys of any build for an FPGA.
Json build_json(const FpgaBuild& built, const Board& board, const Path& folder);
/// A file of an earlier build must not be mistaken for this one's, should that fail.
void remove_earlier(const OutputFolder& output, const Path& folder, const std::string& name);

/// `json` has any keys beside the list of files.
void deliver_files(FileSet files, const std::string& first_file, Json json,
                   const FolderOptions& arguments);
/// Builds a bitstream or firmware, whichever the board takes.
void deliver_build(const Board& board, const BuildOptions& arguments,
                   const std::function<FpgaJob()>& make_job,
                   const std::function<Firmware()>& make_firmware);

}  // namespace polycirc::host::cli
