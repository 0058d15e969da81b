#pragma once

// What the three kinds of tables share. As it stands it is the Verilog of tables that stay put.

#include "stages/c_source.hpp"
#include "stages/description.hpp"
#include "stages/verilog_source.hpp"

namespace polycirc::host {

class Tables : public HostStage {
 public:
  using HostStage::HostStage;
  void describe(Description& description) const override;
  void bill_c(const Footprint& n, const CodeForm& form, Bill& bill) const override;
  void write_verilog(hw::Generation& g) const override;
  void bill_verilog(const Footprint& n, const LogicForm& form, Bill& bill) const override;
  void write_engine(EngineSource& source) const override;
  void bill_firmware(const Footprint& n, Bill& bill) const override;

 protected:
  /// The scope, with the array of pins and the macros that spell an address.
  static text::Templates with_pins(const CSource& source);
  /// Adds those to the C, and what a learner needs in order to find an entry.
  static void add_pins(CSource& source);
  /// For tables that each feed one class: their entries, and a loop over the classes.
  static void bill_owners(const Footprint& n, Bill& bill);
  static void add_instances(hw::Generation& g);
};

}  // namespace polycirc::host

namespace polycirc::hw {

/// A learner's tables are as they stand, since any pin may come to matter. Others lose the pins
/// that are constant, repeated or without effect. It is empty for sliding tables.
Logic logic_of(const Model& model, bool learner);

/// Declares the function that `vote` calls for a table of so many pins.
void add_table_function(unsigned pins, text::Lines& body);
/// An expression for a table's entry. Its pins are bits of the wire `bits_i`.
std::string vote(const Table& table);

unsigned adder_layers(const TableNetwork& network, std::uint32_t tables);
/// The module `_votes`, which adds up what so many tables give a class. `registered` says which of
/// its layers end in registers.
void add_adder_tree(Generation& g, std::uint32_t tables, const std::vector<bool>& registered);

void add_fixed_network(Generation& generation);
void bill_fixed_network(const host::Footprint& n, host::Bill& bill);

/// For a learner whose classes have these numbers of tables.
unsigned default_lanes(std::span<const std::uint32_t> class_sizes);
void add_learning_network(Generation& generation);
void bill_learning_network(const host::Footprint& n, std::uint64_t lanes, host::Bill& bill);

}  // namespace polycirc::hw
