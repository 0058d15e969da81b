#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "host/data/dataset.hpp"
#include "host/targets/target.hpp"
#include "host/train/plan.hpp"

// One function for each command. They print their results, and throw InputError or Failure.

namespace polycirc::host::cli {

/// The whole command line. Each command has flags for the parts that it reads.
struct Arguments {
  std::string model;
  std::string output;
  DataRequest data;
  bool json = false;

  TrainOptions training;
  std::string test_path;
  std::string test_labels_path;

  TargetOptions target;
  bool scores = false;
  std::string kernel;

  /// The first word after `emit` or `device`.
  std::string action;
  std::string board;
  std::optional<double> required_mhz;
};

void train_command(const Arguments& arguments);
void predict_command(const Arguments& arguments);
void eval_command(const Arguments& arguments);
void learn_command(const Arguments& arguments);
void info_command(const Arguments& arguments);
void bench_command(const Arguments& arguments);
void emit_command(const Arguments& arguments);
void build_command(const Arguments& arguments);
void device_command(const Arguments& arguments);
void boards_command(const Arguments& arguments);

}  // namespace polycirc::host::cli
