#include <cmath>

#include "engine/image.hpp"
#include "engine/microphone.hpp"
#include "model/signals.hpp"
#include "support/error.hpp"
#include "support/share_out.hpp"
#include "support/team.hpp"
#include "text/description.hpp"

namespace polycirc::host {

void hear_through_pdm(Recordings& recordings) {
  using engine::SensorSettings;
  const double rate_hz = std::round(recordings.layout.rate_hz.value_or(0));
  if (recordings.channels.size() != 1 || recordings.unit_of(0) != text::full_scale_unit ||
      rate_hz < SensorSettings::lowest_rate_hz || rate_hz > SensorSettings::highest_rate_hz) {
    throw InputError(
        "--sensor pdm is for sound files of one channel, at 8 to 48 kHz, and {} is not that. Leave "
        "it out.",
        recordings.source);
  }
  const unsigned octaves = SensorSettings{.rate_hz = static_cast<std::uint32_t>(rate_hz)}.octaves();
  const auto hear = [hearing = engine::PdmHearing(octaves)](std::vector<double>& samples) mutable {
    for (double& sample : samples) {
      const auto sound = static_cast<std::int32_t>(std::ldexp(std::clamp(sample, -1.0, 1.0), 23));
      sample = std::ldexp(engine::code_of(hearing(sound), 8), -15);
    }
  };
  Progress progress("hearing through a PDM microphone", recordings.all.size());
  share_out(recordings.all.size(), available_threads(), progress, [&](std::size_t r) {
    SampleValues& values = recordings.all[r].values;
    const bool was_streamed = values.is_streamed();
    const std::size_t size = values.size();
    values = std::move(values).changed(1, size, hear);
    if (!was_streamed) values = values.copy(0, size);
  });
}

}  // namespace polycirc::host
