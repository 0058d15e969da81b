#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "model/scorecard.hpp"
#include "sections.hpp"
#include "stages/answers.hpp"
#include "support/text.hpp"
#include "text/source_text.hpp"

namespace polycirc::host {
namespace {

std::string matrix_cells(const Confusion& confusion, std::size_t label) {
  std::string html;
  for (std::size_t answer = 0; answer < confusion.counts().size(); ++answer) {
    const std::uint64_t count = confusion.counts()[label][answer];
    if (count == 0) {
      html += "<td><small>·</small></td>";
      continue;
    }
    // The root lets a few mistakes show.
    const double shade =
        0.5 * std::sqrt(static_cast<double>(count) / static_cast<double>(confusion.rows_of(label)));
    html += fmt::format(R"(<td class="{}" style="--share:{:.2f}">{}</td>)",
                        answer == label ? "right" : "wrong", shade, with_commas(count));
  }
  return html;
}

std::string commonest_mistake(std::span<const std::string> names, const Confusion& confusion,
                              std::size_t label) {
  std::vector<std::uint64_t> counts = confusion.counts()[label];
  counts[label] = 0;
  const auto most = std::ranges::max_element(counts);
  if (*most == 0) return "<td></td>";
  return fmt::format(R"(<td class="text">{} ({})</td>)",
                     html_text(names[static_cast<std::size_t>(most - counts.begin())]),
                     counted(*most, "row"));
}

std::string cost_cell(std::span<const Cost> costs) {
  if (costs.empty()) return "<small>Not with this kind of model</small>";
  std::string html;
  for (const Cost& cost : costs) {
    html +=
        fmt::format("<div{}>{} {} <small>{} {}</small></div>",
                    cost.fits() ? "" : R"( class="over")", with_commas(cost.needed), cost.resource,
                    cost.fits() ? "of" : "but room for", with_commas(cost.available));
  }
  return html;
}

}  // namespace

std::string confusion_section(const Model& model, const Confusion& confusion) {
  constexpr std::uint32_t widest_matrix = 30;
  const std::vector<std::string> names = answer_names(model);
  const std::size_t classes = confusion.counts().size();
  const bool with_matrix = classes <= widest_matrix;
  text::Lines html;
  html.add(
      "<p>{}</p>",
      with_matrix
          ? "A row is a label, and a column is what it was taken for."
          : "There are too many classes to draw. <code>eval --json</code> gives the whole matrix.");
  html.add(R"(<div class="wide"><table><thead><tr><th>label</th><th>rows</th>)");
  html.add("<th>precision</th><th>recall</th><th>F1</th>");
  for (std::uint32_t c = 0; c < classes && with_matrix; ++c)
    html.add(R"(<th class="answer" title="{0}">{0}</th>)", html_text(names[c]));
  html.add("{}</tr></thead>", with_matrix ? "" : R"(<th class="text">most often taken for</th>)");
  for (std::uint32_t c = 0; c < classes; ++c) {
    html.add("<tr><th>{}</th><td>{}</td>{}</tr>", html_text(names[c]),
             fmt::join(class_cells(confusion, c), "</td><td>"),
             with_matrix ? matrix_cells(confusion, c) : commonest_mistake(names, confusion, c));
  }
  html.add("</table></div>");
  return html.text();
}

std::string cost_section(std::span<const BoardCosts> boards) {
  text::Lines html;
  html.add(R"(<div class="wide"><table class="costs"><thead>)");
  html.add("<tr><th>board</th><th>to classify</th><th>to go on learning</th></tr></thead>");
  for (const BoardCosts& board : boards) {
    html.add(R"(<tr><th title="{}">{}</th><td>{}</td><td>{}</td></tr>)",
             html_text(board.description), html_text(board.board), cost_cell(board.to_classify),
             cost_cell(board.to_learn));
  }
  html.add("</table></div>");
  return html.text();
}

}  // namespace polycirc::host
