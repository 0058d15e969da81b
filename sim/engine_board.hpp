#pragma once

#include <functional>
#include <stdexcept>

#include "board_parts.hpp"
#include "engine/words.hpp"
#include "uart_line.hpp"

namespace polycirc::sim {

/// The world around a board's engine: its flash, its microphone, its button and its serial line.
/// Time passes only as words ask.
class EngineBoard {
 public:
  struct Inputs {
    bool uart_rx = true;
    bool flash_data = true;
    bool mic_data = false;
    bool button = false;
  };
  struct Outputs {
    bool uart_tx = true;
    bool flash_select_n = true;
    bool flash_clock = false;
    bool flash_data = false;
    bool mic_clock = false;
    bool mic_select = false;
    std::uint8_t answer = 0;
    bool strobe = false;
    bool led = false;
    bool refused = false;
    bool overrun = false;
  };
  /// Gives one clock, and returns the pins after its edge.
  using Tick = std::function<Outputs(const Inputs&)>;

  struct Facts {
    std::uint64_t clock_hz = 0;
    unsigned baud = 0;
    std::uint32_t image_address = 0;
  };

  /// `power_up` gives a chip that has just been configured.
  EngineBoard(const Facts& facts, std::function<Tick()> power_up)
      : facts_(facts), power_up_(std::move(power_up)) {}

  /// The value of a `power` is a PDM microphone's bits for a sample, or zero for one of I2S.
  void take(engine::Word word, engine::Words& replies) {
    using engine::Tag;
    replies_ = &replies;
    switch (word.tag) {
      case Tag::flash: return next_flash_.push_back(static_cast<std::uint8_t>(word.value));
      case Tag::power: return power_up(word.value);
      case Tag::button: in_.button = word.value != 0; return;
      case Tag::sound: return play(static_cast<std::int16_t>(word.value));
      case Tag::pins:
        return replies.push_back(
            {Tag::pins, engine::status_of(out_.led, out_.refused, out_.overrun)});
      case Tag::clocks:
        replies.push_back({Tag::value, static_cast<std::uint16_t>(clocks_ >> 16)});
        return replies.push_back(
            {Tag::clocks, static_cast<std::uint16_t>(std::exchange(clocks_, 0))});
      default: return send(word);
    }
  }

 private:
  void power_up(unsigned pdm_bits) {
    tick_ = nullptr;
    tick_ = power_up_();
    flash_.emplace(std::exchange(next_flash_, {}), facts_.image_address, facts_.clock_hz);
    microphone_.emplace(pdm_bits, facts_.clock_hz);
    in_ = {};
    for (int i = 0; i < 8; ++i) out_ = tick_(in_);  // until its reset has reached every pin
    line_.emplace([this](bool rx) { return clock(rx); },
                  static_cast<unsigned>((facts_.clock_hz + facts_.baud / 2) / facts_.baud));
  }

  bool clock(bool rx) {
    in_.uart_rx = rx;
    const bool had_strobe = out_.strobe;
    out_ = tick_(in_);
    ++clocks_;
    in_.flash_data = flash_->tick(out_.flash_select_n, out_.flash_clock, out_.flash_data);
    in_.mic_data = microphone_->tick(out_.mic_clock, out_.mic_select);
    if (out_.strobe && !had_strobe)
      replies_->push_back(
          {engine::Tag::strobe, static_cast<std::uint16_t>(out_.answer | (out_.led ? 256 : 0))});
    return out_.uart_tx;
  }

  /// Lets time pass, up to four seconds of it, and hears the serial line meanwhile.
  void until(const std::function<bool()>& is_done, const char* complaint) {
    for (std::uint64_t bits = 0; !is_done(); ++bits) {
      if (bits > std::uint64_t{4} * facts_.baud) throw std::runtime_error(complaint);
      line_->idle();
      for (const std::uint8_t byte : std::exchange(line_->received, {})) {
        const std::optional<engine::Word> word = reader_.take(byte);
        if (word) replies_->push_back(*word);
        has_status_ = has_status_ || (word && word->tag == engine::Tag::status);
      }
    }
  }

  void play(std::int16_t sound) {
    microphone_->coming = sound * 256;
    until([this] { return !microphone_->coming; }, "the board does not clock its microphone.");
  }

  void send(engine::Word word) {
    std::vector<std::uint8_t> bytes;
    word.append_to(bytes);
    for (const std::uint8_t byte : bytes) line_->send(byte);
    has_status_ = word.tag != engine::Tag::status;
    until([this] { return has_status_; }, "the board does not reply.");
  }

  Facts facts_;
  std::function<Tick()> power_up_;
  Tick tick_;
  Inputs in_;
  Outputs out_;
  std::vector<std::uint8_t> next_flash_;
  std::optional<SpiFlash> flash_;
  std::optional<Microphone> microphone_;
  std::optional<UartLine<std::function<bool(bool)>>> line_;
  engine::WordReader reader_;
  engine::Words* replies_ = nullptr;
  std::uint32_t clocks_ = 0;
  bool has_status_ = false;
};

}  // namespace polycirc::sim
