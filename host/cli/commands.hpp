#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/data/dataset.hpp"
#include "host/targets/target.hpp"
#include "host/train/plan.hpp"

// One function for each command. They print their results, and throw InputError or Failure.

namespace polycirc::host::cli {

/// The flags of `polycirc circuit`.
struct CircuitArguments {
  std::string path;
  std::string vectors_path;
  std::vector<std::string> parameters;
  std::string values_path;
  std::optional<std::string> name;
  std::optional<std::uint64_t> shuffle_seed;
  bool boolean = false;
  unsigned table_inputs = 0;
  unsigned table_outputs = 0;
};

/// The whole command line. Each command has flags for the parts that it reads.
struct Arguments {
  std::string model;
  std::string output;
  DataRequest data;
  bool json = false;

  TrainOptions training;
  std::string test_path;
  std::string test_labels_path;
  std::string report_path;

  TargetOptions target;
  bool scores = false;
  std::string kernel;
  /// Of `explain`, from 1.
  std::size_t row = 0;
  std::string mnist_folder;

  /// The first word after `emit` or `device`.
  std::string action;
  std::string board;
  std::optional<double> required_mhz;

  CircuitArguments circuit;
};

void train_command(const Arguments& arguments);
void predict_command(const Arguments& arguments);
void eval_command(const Arguments& arguments);
void learn_command(const Arguments& arguments);
void explain_command(const Arguments& arguments);
void reproduce_command(const Arguments& arguments);
void info_command(const Arguments& arguments);
void bench_command(const Arguments& arguments);
void emit_command(const Arguments& arguments);
void build_command(const Arguments& arguments);
void device_command(const Arguments& arguments);
void boards_command(const Arguments& arguments);

void circuit_stats_command(const Arguments& arguments);
void circuit_reverse_command(const Arguments& arguments);
void circuit_forward_command(const Arguments& arguments);
void circuit_simplify_command(const Arguments& arguments);
void circuit_table_command(const Arguments& arguments);
void circuit_draw_command(const Arguments& arguments);
void circuit_eval_command(const Arguments& arguments);
void circuit_train_command(const Arguments& arguments);
void circuit_emit_command(const Arguments& arguments);
void circuit_build_command(const Arguments& arguments);

}  // namespace polycirc::host::cli
