#include "core/models/diagram.h"

#include <algorithm>

#include "core/models/capabilities.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// From the patch outward: the bank, any responses and the weights that pool them, and the latents.
Diagram chain_of(const Model& model, int index, const Matrix& patch, const Matrix& code) {
  using Kind = DiagramNode::Kind;
  const std::vector<FilterBank> banks = model.banks();
  const FilterBank& bank = banks[index];
  const bool basis = bank.role == BankRole::basis;
  Diagram chain{{bank.symbol,
                 bank.title + (basis ? ": the patterns of pixels that are added up to make a patch."
                                     : ": each gives a weight to every pixel of the patch."),
                 Kind::bank, bank.vectors}};
  chain.front().role = bank.role;
  chain.front().shape = bank.shape;
  if (code.empty()) return chain;
  const std::vector<LatentBlock> blocks = model.as<Encoder>().latents();
  if (index >= std::ssize(blocks)) return chain;
  const auto add_latents = [&](const LatentBlock& block) {
    chain.push_back({block.symbol, block.meaning + ".", Kind::vector,
                     Matrix(1, block.count, code.row(0).subspan(block.first, block.count))});
  };
  // Each bank has one block of latents, and the last may have a second for its groups.
  const bool two_blocks = index + 1 == std::ssize(banks) && index + 1 < std::ssize(blocks);
  const LatentBlock& outermost = blocks[two_blocks ? index + 1 : index];
  const std::vector<Grouping> groupings = model.groupings();
  const auto pools = std::ranges::find_if(groupings, [&](const Grouping& grouping) {
    return grouping.bank == index && !grouping.coupling &&
           grouping.weights.rows() == outermost.count;
  });
  if (pools == groupings.end() || two_blocks) {
    add_latents(blocks[index]);
  } else {
    chain.push_back({"y", "The response of each filter to this patch.", Kind::vector,
                     model.activations(index, patch)});
  }
  if (pools == groupings.end()) return chain;
  chain.push_back(
      {pools->symbol, pools->title + ". " + pools->meaning, Kind::weights, pools->weights});
  add_latents(outermost);
  return chain;
}

Diagram described_diagram(const Model& model, const Matrix& patch, const Matrix& code) {
  const std::vector<FilterBank> banks = model.banks();
  // A basis makes the patch, and filters read it.
  const bool makes = !banks.empty() && banks.front().role == BankRole::basis;
  const std::string equation = model.summary().equation;
  const bool named_v = equation.find("(v)") != std::string::npos;
  Diagram diagram{{.symbol = named_v ? "v" : "x",
                   .meaning = "The patch. The model sees it whitened.",
                   .kind = DiagramNode::Kind::patch,
                   .values = patch,
                   .row = static_cast<float>(std::max<int>(1, std::ssize(banks)) - 1) / 2}};
  for (int index = 0; index < std::ssize(banks); ++index) {
    int nearer = 0;
    for (DiagramNode& node : chain_of(model, index, patch, code)) {
      const auto own = static_cast<int>(diagram.size());
      node.row = static_cast<float>(index);
      node.column = diagram[nearer].column + (makes ? -1.0F : 1.0F);
      diagram.push_back(std::move(node));
      diagram[makes ? nearer : own].inputs.push_back(makes ? own : nearer);
      nearer = own;
    }
  }
  if (equation.ends_with("+ σn") && !code.empty()) {
    Matrix residual = patch;
    add_scaled(residual.values(), model.as<Encoder>().decode(code, patch).values(), -1);
    const auto row = static_cast<float>(banks.size());
    diagram.front().inputs.push_back(static_cast<int>(diagram.size()));
    diagram.front().row = row / 2;
    diagram.push_back({"σn", "Gaussian noise: what the basis functions leave unexplained.",
                       DiagramNode::Kind::noise, residual, -1, row});
  }
  return diagram;
}

}  // namespace

Diagram diagram_of(const Model& model, const Matrix& patch, const Progress& progress) {
  const Matrix code = model.offers<Encoder>()
                          ? model.as<Encoder>().encode(patch, Encoding::mean, progress)
                          : Matrix();
  return model.offers<Diagrammed>() ? model.as<Diagrammed>().diagram(patch, code)
                                    : described_diagram(model, patch, code);
}

}  // namespace patchscope
