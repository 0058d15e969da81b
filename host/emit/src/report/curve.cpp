#include <algorithm>
#include <cmath>

#include "model/scorecard.hpp"
#include "sections.hpp"
#include "stages/answers.hpp"
#include "text/source_text.hpp"

namespace polycirc::host {
namespace {

/// 1, 2 or 5 times a power of ten, such that at most 6 cover `span`.
double tick_step(double span) {
  const double power = std::pow(10.0, std::floor(std::log10(span / 6)));
  for (const double multiple : {1, 2, 5}) {
    if (6 * multiple * power >= span) return multiple * power;
  }
  return 10 * power;
}

struct Point {
  double x = 0;
  double accuracy = 0;
};

/// A line of accuracy, or of another share, against some quantity, from zero to the last point's.
class Chart {
 public:
  /// The scale reaches up to `ceiling`, in per cent.
  Chart(std::span<const Point> points, std::string_view quantity, double ceiling)
      : x_end_(points.back().x), ceiling_(ceiling) {
    const double lowest =
        std::min(ceiling - 1, 100 * std::ranges::min(points, {}, &Point::accuracy).accuracy);
    const double y_step = tick_step(ceiling - lowest);
    const int y_ticks = static_cast<int>(std::ceil((ceiling - lowest) / y_step));
    y_span_ = y_ticks * y_step;
    svg_.add(
        R"(<svg class="curve" viewBox="0 0 890 290" role="img" aria-label="A curve against {}">)",
        quantity);
    for (int tick = 0; tick <= y_ticks; ++tick) {
      const double value = ceiling - tick * y_step;
      svg_.add(R"(<line x1="60" x2="860" y1="{0:.1f}" y2="{0:.1f}"/>)", y(value));
      svg_.add(R"(<text x="52" y="{:.1f}" text-anchor="end">{:g} %</text>)", y(value) + 4, value);
    }
    const double x_step = tick_step(x_end_);
    for (int tick = 0; tick * x_step <= x_end_; ++tick) {
      svg_.add(R"(<text x="{:.1f}" y="262" text-anchor="middle">{:g}</text>)", x(tick * x_step),
               tick * x_step);
    }
    std::string line;
    for (const Point& point : points)
      line += fmt::format("{:.1f},{:.1f} ", x(point.x), y(100 * point.accuracy));
    svg_.add(R"(<text x="460" y="284" text-anchor="middle">{}</text>)", quantity);
    svg_.add(R"(<polyline points="{}"/>)", line);
  }

  void mark(const Point& point, int radius) {
    svg_.add(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}"/>)", x(point.x), y(100 * point.accuracy),
             radius);
  }
  [[nodiscard]] std::string svg() const { return svg_.text() + "</svg>\n"; }

 private:
  [[nodiscard]] double x(double value) const { return 60 + 800 * value / x_end_; }
  [[nodiscard]] double y(double per_cent) const {
    return 12 + 230 * (ceiling_ - per_cent) / y_span_;
  }

  double x_end_;
  double ceiling_;
  double y_span_ = 0;
  text::Lines svg_;
};

}  // namespace

std::string table_of(const std::vector<std::vector<std::string>>& lines) {
  text::Lines html;
  html.add(R"(<div class="wide"><table>)");
  std::string_view tag = "th";
  for (const std::vector<std::string>& cells : lines) {
    std::string line;
    for (const std::string& cell : cells)
      line += fmt::format("<{0}>{1}</{0}>", tag, html_text(cell));
    html.add("<tr>{}</tr>", line);
    tag = "td";
  }
  return html.text() + "</table></div>";
}

std::string curve_section(const ReportFacts& facts) {
  if (facts.curve.empty()) return "<p>The network is untrained.</p>";
  const std::vector<Point> points = mapped(facts.curve, [&](const CurvePoint& at) {
    return Point{static_cast<double>(at.examples) / static_cast<double>(facts.rows), at.accuracy};
  });
  return (facts.model.task() == Task::regress
              ? "<p>How much of the training rows' variance was explained, as tables were "
                "added.</p>\n"
              : "<p>Training rows that were answered rightly just before they were learnt. "
                "Training adds noise to them, so this is not the accuracy on clean rows, or on new "
                "ones.</p>\n") +
         Chart(points, "epochs", 100).svg();
}

std::string trade_off_section(std::span<const TradeOff> trade_offs) {
  if (trade_offs.empty()) return {};
  const std::vector<Point> points = mapped(trade_offs, [](const TradeOff& tried) {
    return Point{100 * tried.share_of_budget, tried.accuracy};
  });
  Chart chart(points, "per cent of the budget",
              std::ceil(100 * std::ranges::max(points, {}, &Point::accuracy).accuracy));
  for (std::size_t i = 0; i < points.size(); ++i)
    chart.mark(points[i], trade_offs[i].chosen ? 8 : 4);
  return chart.svg() + table_of(trade_off_cells(trade_offs));
}

std::string event_curve_section(const EventCard& card) {
  const auto point_at = [&](std::uint32_t threshold) {
    return Point{card.tally.false_alarms_per_hour(threshold),
                 card.tally.detection_rate(threshold).value_or(0)};
  };
  // Far more false alarms than the model's own are of no interest.
  const double most = 5 * std::max(point_at(card.threshold).x, 4 / card.tally.hours);
  std::vector<Point> points;
  for (const std::uint32_t threshold : card.curve()) {
    const Point point = point_at(threshold);
    if (point.x <= most) points.insert(points.begin(), point);
    if (point.x == 0 && threshold >= card.threshold) break;
  }
  points.push_back({most, points.back().accuracy});
  Chart chart(points, "false alarms an hour", 100);
  chart.mark(point_at(card.threshold), 6);
  return chart.svg() + table_of(curve_cells(card));
}

std::string ranking_section(const Model& model, const Ranking& ranking) {
  std::vector<Point> points;
  for (const Ranking::Point& point : ranking.curve) {
    // Finer steps would not show.
    if (points.empty() || 100 * point.recall > points.back().x + 0.1 || point.recall == 1)
      points.push_back({100 * point.recall, point.precision});
    if (point.recall == 1) break;
  }
  Chart chart(points, "recall, in per cent", 100);
  for (const Ranking::Point& point : ranking.landmarks())
    chart.mark({100 * point.recall, point.precision}, 4);
  return fmt::format(
      "<p>How precisely “{}” is found, as the threshold falls. Each dot is a line of the table. "
      "<code>polycirc threshold</code> puts one into the model.</p>\n{}{}",
      html_text(answer_names(model).at(ranking.positive)), chart.svg(),
      table_of(threshold_cells(model, ranking)));
}

}  // namespace polycirc::host
