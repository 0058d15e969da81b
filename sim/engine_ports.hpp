#pragma once

#include <functional>
#include <random>
#include <stdexcept>

#include "engine/words.hpp"

namespace polycirc::sim {

/// Drives the engine's three streams as words ask, and stalls each of them at random.
class EnginePorts {
 public:
  struct Inputs {
    bool aresetn = true;
    /// Both sources share the data and tlast.
    std::uint16_t data = 0;
    bool last = false;
    bool model_valid = false;
    bool sample_valid = false;
    bool answer_ready = false;
  };
  struct Outputs {
    bool model_ready = false;
    bool sample_ready = false;
    bool answer_valid = false;
    engine::Word answer = {};
    bool idle = false;
    std::uint16_t status = 0;
  };
  /// Gives one clock, and returns what its edge saw.
  using Tick = std::function<Outputs(const Inputs&)>;

  /// A reset with this value makes the source of samples one that cannot wait.
  static constexpr std::uint16_t hasty = 2;

  explicit EnginePorts(Tick tick) : tick_(std::move(tick)) { tick_({.aresetn = false}); }

  void take(engine::Word word, engine::Words& replies) {
    using engine::Tag;
    replies_ = &replies;
    const bool last = word.tag == Tag::last_image || word.tag == Tag::last_value;
    if (word.tag == Tag::reset) {
      is_hasty_ = word.value == hasty;
      tick_({.aresetn = false});
    } else if (word.tag == Tag::status) {
      for (int i = 0; i < 2; ++i) clock({});  // the loader's verdict comes after the last byte
      replies.push_back({Tag::status, until({}, &Outputs::idle).status});
    } else if (word.tag == Tag::clocks) {
      replies.push_back({Tag::value, static_cast<std::uint16_t>(worked_ >> 16)});
      replies.push_back({Tag::clocks, static_cast<std::uint16_t>(worked_)});
      worked_ = 0;
    } else if (word.tag == Tag::image || word.tag == Tag::last_image) {
      pause();
      until({.data = word.value, .last = last, .model_valid = true}, &Outputs::model_ready);
    } else if (const Inputs in{.data = word.value, .last = last, .sample_valid = true}; is_hasty_) {
      clock(in);
    } else {
      pause();
      until(in, &Outputs::sample_ready);
    }
  }

 private:
  Outputs clock(Inputs in) {
    in.answer_ready = random_() % 4 != 0;
    const Outputs out = tick_(in);
    if (out.answer_valid && (out.status & engine::loaded) == 0)
      throw std::runtime_error("the engine answers with no model.");
    if (out.answer_valid && in.answer_ready) replies_->push_back(out.answer);
    if (!out.idle && (in.answer_ready || !out.answer_valid)) ++worked_;
    return out;
  }

  void pause() {
    while (random_() % 4 == 0) clock({.data = static_cast<std::uint16_t>(random_())});
  }

  Outputs until(const Inputs& in, bool Outputs::*done) {
    for (std::uint32_t waited = 0; waited < patience_clocks; ++waited) {
      if (const Outputs out = clock(in); out.*done) return out;
    }
    throw std::runtime_error("the engine timed out.");
  }

  /// Far more than any model that fits a board takes for a queue of samples.
  static constexpr std::uint32_t patience_clocks = 100'000'000;

  Tick tick_;
  std::minstd_rand random_;
  engine::Words* replies_ = nullptr;
  std::uint32_t worked_ = 0;
  bool is_hasty_ = false;
};

}  // namespace polycirc::sim
