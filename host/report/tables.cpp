#include <algorithm>
#include <cmath>

#include "host/boards/estimate.hpp"
#include "host/report/sections.hpp"
#include "host/support/text.hpp"
#include "hw/text.hpp"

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

std::string commonest_mistake(const Model& model, const Confusion& confusion, std::size_t label) {
  std::vector<std::uint64_t> counts = confusion.counts()[label];
  counts[label] = 0;
  const auto most = std::ranges::max_element(counts);
  if (*most == 0) return "<td></td>";
  return fmt::format(R"(<td class="text">{} ({})</td>)",
                     html_text(model.class_name(static_cast<std::uint32_t>(most - counts.begin()))),
                     counted(*most, "row"));
}

std::string cost_cell(const Model& model, const Board& board, bool learner) {
  std::string html;
  for (const Cost& cost :
       estimate_costs(footprint_of(model, learner), board, model.network().highest_score())) {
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
  const std::uint32_t classes = model.network().class_count();
  const bool with_matrix = classes <= widest_matrix;
  hw::Lines html;
  html.add(
      "<p>{}</p>",
      with_matrix
          ? "A row is a label, and a column is what it was taken for."
          : "There are too many classes to draw. <code>eval --json</code> gives the whole matrix.");
  html.add(R"(<div class="wide"><table><thead><tr><th>label</th><th>rows</th><th>right</th>)");
  for (std::uint32_t c = 0; c < classes && with_matrix; ++c)
    html.add(R"(<th class="answer" title="{0}">{0}</th>)", html_text(model.class_name(c)));
  html.add("{}</tr></thead>", with_matrix ? "" : R"(<th class="text">most often taken for</th>)");
  for (std::uint32_t c = 0; c < classes; ++c) {
    html.add("<tr><th>{}</th><td>{}</td><td>{}</td>{}</tr>", html_text(model.class_name(c)),
             with_commas(confusion.rows_of(c)),
             confusion.rows_of(c) > 0 ? percent(confusion.accuracy_of(c)) : "",
             with_matrix ? matrix_cells(confusion, c) : commonest_mistake(model, confusion, c));
  }
  html.add("</table></div>");
  return html.text();
}

std::string cost_section(const Model& model) {
  hw::Lines html;
  html.add(R"(<div class="wide"><table class="costs"><thead>)");
  html.add("<tr><th>board</th><th>to classify</th><th>to go on learning</th></tr></thead>");
  for (const Board& board : all_boards()) {
    html.add(R"(<tr><th title="{}">{}</th><td>{}</td><td>{}</td></tr>)",
             html_text(board.description), html_text(board.name), cost_cell(model, board, false),
             cost_cell(model, board, true));
  }
  html.add("</table></div>");
  return html.text();
}

}  // namespace polycirc::host
