# From Digilent's Arty-A7-35-Master.xdc, which names the UART's nets from the host's side.
set_property -dict {PACKAGE_PIN E3  IOSTANDARD LVCMOS33} [get_ports clock_i]
set_property -dict {PACKAGE_PIN A9  IOSTANDARD LVCMOS33} [get_ports uart_rx_i]
set_property -dict {PACKAGE_PIN D10 IOSTANDARD LVCMOS33} [get_ports uart_tx_o]
set_property -dict {PACKAGE_PIN H5  IOSTANDARD LVCMOS33} [get_ports led_o]

create_clock -name clock -period 10.000 [get_ports clock_i]
set_false_path -from [get_ports uart_rx_i]
set_false_path -to [get_ports {uart_tx_o led_o}]

set_property CFGBVS VCCO [current_design]
set_property CONFIG_VOLTAGE 3.3 [current_design]
