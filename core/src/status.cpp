#include "polycirc/status.hpp"

namespace polycirc {

const char* describe(Status status) {
  switch (status) {
    case Status::ok: return "no error";
    case Status::out_of_memory: return "the memory given is too small";
    case Status::size_mismatch: return "the sizes of the arguments do not agree";
    case Status::invalid_argument: return "an argument is out of range";
    case Status::past_limit: return "a size is past polycirc's limits";
    case Status::not_a_model: return "it is not a polycirc model";
    case Status::newer_format: return "it needs a newer polycirc";
    case Status::truncated: return "it is truncated";
    case Status::trailing_bytes: return "it has extra bytes after its end";
    case Status::bad_checksum: return "its checksum is wrong, so it was altered or damaged";
    case Status::malformed: return "its contents contradict each other";
    case Status::misaligned: return "its address is not a multiple of 4";
    case Status::not_yet: return "there is no answer yet";
  }
  return "unknown error";
}

}  // namespace polycirc
