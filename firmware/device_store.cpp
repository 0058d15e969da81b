// The commands of `Device` that use the flash store.

#include <algorithm>

#include "firmware/device.hpp"

namespace polycirc::firmware {

using link::FieldReader;
using link::Outcome;

std::uint32_t Device::checksum_of(Bytes model) {
  return FieldReader(model.last(std::min<std::size_t>(4, model.size()))).integer(4);
}

bool Device::use_stored_record() {
  const std::optional<Store::Record> record = store_.current();
  return record &&
         use_model(record->model.empty() ? built_in_model_ : record->model, record->counters);
}

Outcome Device::save() {
  const auto [alarm, counters] = learner_->learnt();
  const std::optional<Store::Record> old = store_.current();
  // So a repeated request costs the flash nothing.
  if (old && old->counters.size() == alarm.size() + counters.size() &&
      std::ranges::equal(old->counters.first(alarm.size()), alarm) &&
      std::ranges::equal(old->counters.last(counters.size()), counters))
    return Outcome::ok;

  const Bytes model = model_->bytes().data() == built_in_model_.data() ? Bytes{} : model_->bytes();
  loading_bytes_ = 0;
  const std::size_t size = model.size() + alarm.size() + counters.size();
  if (size > Store::capacity_bytes()) return Outcome::too_large;
  if (!store_.begin(size) || !store_.append(model) || !store_.append(alarm) ||
      !store_.append(counters) || !store_.commit(model.size())) {
    return Outcome::flash_failed;
  }
  // A loaded model is used in place, and the next save erases the slot that it was in.
  const link::Lessons lessons = lessons_;
  if (!use_stored_record()) return Outcome::flash_failed;
  lessons_ = lessons;
  return Outcome::ok;
}

Outcome Device::begin_load(FieldReader& fields) {
  const std::uint32_t size = fields.integer(4);
  if (!fields.ok() || !fields.rest().empty()) return Outcome::wrong_length;
  if (size > Store::capacity_bytes()) return Outcome::too_large;
  loading_bytes_ = 0;
  if (!store_.begin(size)) return Outcome::flash_failed;
  loading_bytes_ = size;
  return Outcome::ok;
}

Outcome Device::continue_load(FieldReader& fields) {
  const std::uint32_t offset = fields.integer(4);
  const Bytes piece = fields.rest();
  if (!fields.ok() || piece.empty() || piece.size() > link::max_chunk || piece.size() % 4 != 0) {
    return Outcome::wrong_length;
  }
  const Bytes draft = store_.draft();
  if (offset > draft.size() || offset + piece.size() > loading_bytes_) return Outcome::out_of_range;
  if (offset < draft.size()) {
    const bool is_repeat = offset + piece.size() <= draft.size() &&
                           std::equal(piece.begin(), piece.end(), &draft[offset]);
    return is_repeat ? Outcome::ok : Outcome::out_of_range;
  }
  if (store_.append(piece)) return Outcome::ok;
  loading_bytes_ = 0;  // those words must not be programmed again without an erase
  return Outcome::flash_failed;
}

Outcome Device::finish_load(FieldReader& fields) {
  const std::uint32_t checksum = fields.integer(4);
  if (!fields.ok() || !fields.rest().empty()) return Outcome::wrong_length;
  if (loading_bytes_ == 0) {
    const bool is_repeat = model_ && checksum_of(model_->bytes()) == checksum;
    return is_repeat ? Outcome::ok : Outcome::bad_model;
  }

  loading_bytes_ = 0;
  if (checksum_of(store_.draft()) != checksum) return Outcome::bad_model;
  if (const Outcome fit = judge(store_.draft()); fit != Outcome::ok) return fit;
  return store_.commit(store_.draft().size()) && use_stored_record() ? Outcome::ok
                                                                     : Outcome::flash_failed;
}

}  // namespace polycirc::firmware
