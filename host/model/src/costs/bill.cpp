#include <cmath>

#include "price_list.hpp"

namespace polycirc::host {
namespace {

/// Rounded up.
template <class Prices, class Chip>
std::uint64_t total_of(std::span<const Bill::Line> lines, std::uint64_t Bill::Line::*count,
                       Prices Price::*prices, Chip chip) {
  double total = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].*count == 0) continue;
    total += static_cast<double>(lines[i].*count) *
             (price_list.at(i).*prices).at(static_cast<std::size_t>(chip));
  }
  return static_cast<std::uint64_t>(std::ceil(total));
}

}  // namespace

void Bill::add(Piece piece, std::uint64_t written, std::uint64_t run) {
  if (lines_.size() <= piece.index) lines_.resize(piece.index + 1);
  lines_[piece.index].written += written;
  lines_[piece.index].run += run;
}

void Bill::add(Piece piece, std::uint64_t times) {
  add(piece, times, times);
}

Bill& Bill::operator+=(const Bill& more) {
  lines_.resize(std::max(lines_.size(), more.lines_.size()));
  for (std::size_t i = 0; i < more.lines_.size(); ++i) {
    lines_[i].written += more.lines_[i].written;
    lines_[i].run += more.lines_[i].run;
  }
  constant_bytes += more.constant_bytes;
  variable_bytes += more.variable_bytes;
  return *this;
}

CodeCost Bill::on(Processor processor) const {
  return {constant_bytes + total_of(lines_, &Line::written, &Price::flash_bytes, processor),
          variable_bytes + total_of(lines_, &Line::written, &Price::ram_bytes, processor),
          total_of(lines_, &Line::run, &Price::instructions, processor)};
}

LogicCost Bill::on(Fabric fabric) const {
  const std::uint64_t luts = total_of(lines_, &Line::written, &Price::luts, fabric);
  return {luts, luts + total_of(lines_, &Line::written, &Price::further_cells, fabric)};
}

std::vector<Bill::Line> Bill::lines() const {
  std::vector<Line> named;
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    if (lines_[i].written + lines_[i].run > 0)
      named.push_back({price_list.at(i).piece, lines_[i].written, lines_[i].run});
  }
  return named;
}

}  // namespace polycirc::host
