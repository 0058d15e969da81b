#pragma once

#include "../tables/tables.hpp"

namespace polycirc::host {

class SlidingTables : public Tables {
 public:
  using Tables::Tables;
  void describe(Description& description) const override;
  [[nodiscard]] std::string_view obstacle(const Footprint& n, Language language) const override;
  void write_c(CSource& source) const override;
  void bill_c(const Footprint& n, const CodeForm& form, Bill& bill) const override;
  void write_verilog(hw::Generation& g) const override;
  void bill_verilog(const Footprint& n, const LogicForm& form, Bill& bill) const override;
};

}  // namespace polycirc::host
