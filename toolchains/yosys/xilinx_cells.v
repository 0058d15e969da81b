// The one hard block of the engine's top level. Yosys's own list of them takes seconds to read.
module PLLE2_BASE (input CLKIN1, CLKFBIN, RST, PWRDWN, output CLKFBOUT, CLKOUT0, LOCKED);
  parameter real CLKIN1_PERIOD = 0.0;
  parameter CLKFBOUT_MULT = 5, CLKOUT0_DIVIDE = 1;
endmodule
