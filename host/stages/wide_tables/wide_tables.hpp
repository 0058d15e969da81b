#pragma once

#include "../tables/tables.hpp"

namespace polycirc::host {

/// Their C makes its own comparisons, and so takes in the encoder.
class WideTables : public Tables {
 public:
  using Tables::Tables;
  [[nodiscard]] std::string_view obstacle(const Footprint& n, Language language) const override;
  void write_c(CSource& source) const override;
  void bill_c(const Footprint& n, const CodeForm& form, Bill& bill) const override;
};

/// True if pins can compare the bytes of the row as they are. Otherwise the codes are first
/// gathered into an array.
bool reads_row_directly(const Footprint& footprint);

}  // namespace polycirc::host
