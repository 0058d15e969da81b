#include "firmware/device.hpp"

#include <algorithm>

#include "firmware/identity.hpp"
#include "firmware/platform.hpp"

namespace polycirc::firmware {

using link::Command;
using link::FieldReader;
using link::Outcome;

Device::Device(std::span<const std::uint8_t> built_in_model, std::span<std::byte> scratch,
               std::span<std::byte> memory)
    : built_in_model_(built_in_model),
      scratch_(scratch),
      memory_(memory),
      store_(checksum_of(built_in_model),
             built_to_learn ? Identity::of(built_in_model).bare_checksum : 0) {
  if (use_stored_record() || use_model(built_in_model, {})) return;
  frames_ = link::FrameReader(
      {reinterpret_cast<std::uint8_t*>(scratch_.data()), link::request_buffer_bytes(0)});
}

Outcome Device::judge(Bytes bytes) const {
  const Result<Pipeline> model = Pipeline::open(bytes);
  if (!model) return Outcome::bad_model;
  return has_room_for(*model) ? Outcome::ok : Outcome::too_large;
}

bool Device::adopt(Bytes bytes) {
  const Result<Pipeline> model = Pipeline::open(bytes);
  if (!model) return false;
  const Pipeline& opened = *model;
  if (!has_room_for(opened)) return false;
  structure_id_ = model_.emplace(opened).structure_id();
  return true;
}

bool Device::has_room_for(const Pipeline& model) const {
  const auto [scratch, lasting] = Workspace(model, built_to_learn);
  const std::size_t memory = lasting + (scratch > scratch_.size() ? scratch : 0);
  return memory <= memory_.size() && model.highest_score() <= link::max_score;
}

Runner::State Device::stream() const {
  return {reinterpret_cast<std::uint8_t*>(memory_.data()), model_->state_bytes()};
}

bool Device::use_model(Bytes bytes, Bytes counters) {
  if (!adopt(bytes)) return false;
  open_runner(counters);
  return true;
}

void Device::open_runner(Bytes counters) {
  Arena scratch(scratch_);
  Arena memory(memory_);
  if (detail::built_to_stream) static_cast<void>(memory.take<std::uint8_t>(model_->state_bytes()));
  pushed_ = 0;
  Arena& passing = Workspace(*model_, false).scratch_bytes > scratch_.size() ? memory : scratch;
  runner_ = *Runner::create(*model_, memory, passing);
  frames_ = link::FrameReader(
      passing.take_for_overwrite<std::uint8_t>(link::request_buffer_bytes(model_->row_bytes())));
  if (!built_to_learn) return;

  lessons_ = counters.empty() ? link::Lessons::none : link::Lessons::only_here;
  learner_.reset();
  if (const auto learner = LearningRunner::create(*runner_, memory, counters)) learner_ = *learner;
}

bool Device::learns() const {
  return built_to_learn && learner_.has_value();
}

void Device::receive(std::uint8_t byte) {
  if (const auto message = frames_.push(byte))
    Reply::serve(*message, [this](auto&&... request) { return dispatch(request...); });
}

Outcome Device::dispatch(Command command, FieldReader& fields, Reply& reply) {
  const bool has_fields = !fields.rest().empty();
  if (command == Command::hello) return has_fields ? Outcome::wrong_length : greet(reply);
  if (command == Command::store_status)
    return has_fields ? Outcome::wrong_length : report_store(reply);
  if (command == Command::begin_load) return begin_load(fields);
  if (command == Command::continue_load) return continue_load(fields);
  if (command == Command::finish_load) return finish_load(fields);
  if (!model_) return Outcome::no_model;
  if (command == Command::classify) return answer(fields.rest(), reply, std::nullopt);
  if (streams() && command == Command::push) return push(fields, reply);
  if (learns()) {
    if (command == Command::learn) return learn(fields, reply);
    if (command == Command::read_counters) return read_counters(fields, reply);
    if (command == Command::write_counters) return write_counters(fields);
    if (command == Command::save) return has_fields ? Outcome::wrong_length : save();
    if (command == Command::lesson_status || command == Command::mark_copied)
      return has_fields ? Outcome::wrong_length : report_lessons(command, reply);
  }
  return Outcome::unknown_command;
}

Outcome Device::report_store(Reply& reply) {
  auto& out = reply.begin();
  out.integer(store_.sequence(), 4);
  for (unsigned slot = 0; slot < Store::slot_count; ++slot) {
    out.byte(static_cast<std::uint8_t>(store_.state(slot)));
  }
  return Outcome::ok;
}

Outcome Device::report_lessons(Command command, Reply& reply) {
  if (command == Command::mark_copied && lessons_ == link::Lessons::only_here)
    lessons_ = link::Lessons::copied;
  auto& out = reply.begin();
  out.integer(Identity::of(model_->bytes()).meaning_id, 4);
  out.byte(static_cast<std::uint8_t>(lessons_));
  return Outcome::ok;
}

Outcome Device::greet(Reply& reply) {
  link::Greeting greeting;
  greeting.abilities =
      link::Greeting::stores | (built_to_learn ? link::Greeting::built_to_learn : 0);
  if (model_) {
    greeting.classes = static_cast<std::uint16_t>(model_->class_count());
    greeting.row_bytes = model_->row_bytes();
    greeting.structure_id = structure_id_;
    if (model_->result_count() > model_->class_count())
      greeting.abilities |= link::Greeting::gives_probabilities;
  }
  if (streams()) greeting.abilities |= link::Greeting::streams;
  if (streams() && detects()) greeting.abilities |= link::Greeting::detects;
  if (learns()) {
    greeting.abilities |= link::Greeting::learns;
    greeting.next_lesson = next_lesson_;
    greeting.counter_bits = static_cast<std::uint8_t>(model_->learning_state()->format.bits());
    greeting.margin = model_->learning_state()->margin;
    if (!model_->learning_state()->head_starts.empty())
      greeting.abilities |= link::Greeting::balances;
    greeting.head_starts_id = model_->learning_state()->head_starts_id();
  }
  auto& out = reply.begin();
  greeting.for_each_field([&out](auto field) { out.integer(field, sizeof(field)); });
  return Outcome::ok;
}

Outcome Device::answer(Row row, Reply& reply, std::optional<std::uint32_t> label) {
  platform::start_timer();
  const auto run_learner = [&] {
    return label ? learner_->learn(row, *label) : learner_->run(row);
  };
  return send(learns() ? run_learner() : runner_->run(row), reply);
}

Outcome Device::send(const Result<Answer>& answer, Reply& reply, std::uint32_t taken) {
  const std::uint32_t ticks = platform::read_timer();
  if (!answer) return answer.status() == Status::not_yet ? Outcome::ok : Outcome::wrong_length;

  auto& out = reply.begin();
  out.integer(ticks, 4);
  out.integer(answer->class_index, 2);
  for (const std::uint32_t score : answer->scores) out.integer(score, 2);
  if (detail::built_in("event") && taken > 0) out.integer(taken, 4);
  return Outcome::ok;
}

Outcome Device::push(FieldReader& fields, Reply& reply) {
  const std::uint32_t head = fields.integer(4);
  const std::uint32_t position = head & ~link::ends_recording;
  const std::size_t size = model_->step_bytes();
  if (!fields.ok() || fields.rest().size() % size != 0) return Outcome::wrong_length;
  if (position != 0 && position != pushed_) return Outcome::out_of_range;
  if (position == 0) std::ranges::fill(stream(), 0);
  pushed_ = position;

  // Only the last step's answer is sent, and only that step is timed.
  Result<Answer> answer = Status::not_yet;
  const auto step = [&](Row input) {
    platform::start_timer();
    answer = learns() ? learner_->step(stream(), input) : runner_->step(stream(), input);
  };
  std::uint32_t taken = 0;
  // A later step must not hide an event.
  for (Bytes rest = fields.rest(); !rest.empty() && !(detects() && answer); ++taken) {
    step(rest.first(size));
    rest = rest.subspan(size);
    pushed_ = link::next_position(pushed_);
  }
  if (head != position) {
    if (model_->hop() == 0) step({});
    pushed_ = 0;
  }
  return send(answer, reply, detects() ? taken : 0);
}

Outcome Device::learn(FieldReader& fields, Reply& reply) {
  const std::uint32_t lesson = fields.integer(2);
  const std::uint32_t label = fields.integer(2);
  if (!fields.ok() || fields.rest().size() != model_->row_bytes()) {
    return Outcome::wrong_length;
  }
  if (label >= model_->label_count()) return Outcome::out_of_range;
  if (lesson != next_lesson_) return Outcome::wrong_lesson;
  ++next_lesson_;
  lessons_ = link::Lessons::only_here;
  return answer(fields.rest(), reply, label);
}

bool Device::has_counters(std::uint32_t first, std::size_t count) const {
  const std::uint32_t total = model_->counter_count();
  return count > 0 && count <= link::max_chunk && first < total && count <= total - first;
}

Outcome Device::read_counters(FieldReader& fields, Reply& reply) {
  const std::uint32_t first = fields.integer(4);
  const std::uint32_t count = fields.integer(1);
  if (!fields.ok() || !fields.rest().empty()) return Outcome::wrong_length;
  if (!has_counters(first, count)) return Outcome::out_of_range;
  auto& out = reply.begin();
  for (std::uint32_t i = 0; i < count; ++i) {
    out.byte(static_cast<std::uint8_t>(learner_->counter(first + i)));
  }
  return Outcome::ok;
}

Outcome Device::write_counters(FieldReader& fields) {
  std::uint32_t index = fields.integer(4);
  const std::size_t count = fields.rest().size();
  if (!fields.ok() || count == 0 || count > link::max_chunk) return Outcome::wrong_length;
  if (!has_counters(index, count)) return Outcome::out_of_range;
  lessons_ = link::Lessons::only_here;
  for (const std::uint8_t value : fields.rest()) {
    learner_->set_counter(index++, static_cast<std::int8_t>(value));
  }
  return Outcome::ok;
}

}  // namespace polycirc::firmware
