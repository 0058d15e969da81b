#pragma once

#include <memory>

#include "deploy/board.hpp"

namespace polycirc::host {

/// A microcontroller in its emulator, at the other end of its serial port.
class Emulation : public Channel {
 public:
  /// `firmware` has the files of a build, of which QEMU needs only firmware.elf.
  static std::unique_ptr<Emulation> start(const Board& board, const FileSet& firmware);

  void send(std::span<const std::uint8_t> bytes, Duration patience) override {
    line_->send(bytes, patience);
  }
  std::vector<std::uint8_t> receive(Duration patience) override { return line_->receive(patience); }
  [[nodiscard]] std::string name() const override { return name_; }

  /// Flash keeps its contents. QEMU refuses, since that needs its monitor.
  virtual void press_reset() = 0;

 protected:
  Emulation(const Board& board, const FileSet& firmware);
  /// Each kind of emulator calls this as it starts.
  void connect(std::unique_ptr<Channel> line) { line_ = std::move(line); }
  [[nodiscard]] const TemporaryFolder& folder() const { return folder_; }

 private:
  std::string name_;
  TemporaryFolder folder_;
  std::unique_ptr<Channel> line_;
};

}  // namespace polycirc::host
