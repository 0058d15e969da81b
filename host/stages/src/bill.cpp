#include "stages/bill.hpp"

namespace polycirc::host {
namespace {

/// Rounded up. It adds whole thousandths, so that the order of the lines makes no difference.
template <class Prices, class Chip>
std::uint64_t total_of(std::span<const Bill::Line> lines, std::uint64_t Bill::Line::*count,
                       Prices Price::*prices, Chip chip) {
  std::uint64_t thousandths = 0;
  for (const Bill::Line& line : lines) {
    const double price = (line.price->*prices).at(static_cast<std::size_t>(chip));
    thousandths += line.*count * (static_cast<std::uint64_t>(2000 * price + 1) / 2);
  }
  return (thousandths + 999) / 1000;
}

}  // namespace

void Bill::add(const Price& piece, std::uint64_t written, std::uint64_t run) {
  if (written + run == 0) return;
  const auto found = std::ranges::find(lines_, &piece, &Line::price);
  Line& line = found != lines_.end() ? *found : lines_.emplace_back(Line{&piece});
  line.written += written;
  line.run += run;
}

void Bill::add(const Bill& pieces) {
  for (const auto& [price, written, run] : pieces.lines_) add(*price, written, run);
}

CodeCost Bill::on(Processor processor) const {
  return {
      constant_bytes + total_of(lines_, &Line::written, &Price::flash_bytes, processor),
      ram.lasting + ram.stack() + total_of(lines_, &Line::written, &Price::ram_bytes, processor),
      total_of(lines_, &Line::run, &Price::instructions, processor)};
}

LogicCost Bill::on(Fabric fabric) const {
  const std::uint64_t luts = total_of(lines_, &Line::written, &Price::luts, fabric);
  return {luts, luts + total_of(lines_, &Line::written, &Price::further_cells, fabric)};
}

}  // namespace polycirc::host
