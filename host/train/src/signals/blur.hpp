#pragma once

#include "contest.hpp"

namespace polycirc::host {

/// How copies that are altered so do on held-out examples, or nothing if that cannot be tried.
using AlterationTrial = std::function<std::optional<Trial>(const Alterations&)>;

/// The usual alterations, unless they blur what tells the classes apart. Then each goes only as far
/// as does no harm, and a note says so.
Alterations without_blur(const Alterations& usual, const Contest& contest,
                         const AlterationTrial& trial_of);

}  // namespace polycirc::host
