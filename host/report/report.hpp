#pragma once

#include <span>
#include <string>

#include "host/model/confusion.hpp"
#include "host/train/batches.hpp"

namespace polycirc::host {

struct ReportFacts {
  const Model& model;
  /// The training data, and its rows.
  std::string source;
  std::size_t rows = 0;
  std::span<const CurvePoint> curve;
  const Confusion& confusion;
  /// The confusion is of test rows, and not of training rows.
  bool held_out = false;
};

/// One page of HTML that has no script, and loads nothing.
std::string report_page(const ReportFacts& facts);

}  // namespace polycirc::host
