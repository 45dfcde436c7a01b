#include "core/models/bilinear/bilinear_diagram.h"

#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {

Diagram bilinear_diagram(const Parameters& model, const Latents& latents, const Matrix& x) {
  using enum DiagramNode::Kind;
  enum Node { kC, kTheta, kSigns, kD, kPsi, kAmplitudes, kProduct, kPhi, kNoise };
  const Matrix a = coefficients(model, latents);
  Matrix residual = x;
  add_scaled(residual.values(), product(model.phi, a).values(), -1);
  return {
      {"c", "Gaussian variables that give the features their signs and fine detail.", vector,
       latents.c.transposed(), 0, 0},
      {"Θ",
       "Mixes c, so that neighbouring features agree in sign or oppose.",
       weights,
       model.theta,
       1,
       0,
       {kC}},
      {"Θc",
       "The sign and the relative size of each feature.",
       vector,
       product(model.theta, latents.c).transposed(),
       2,
       0,
       {kTheta}},
      {"d", "How active each group of features is. The prior is on d.", vector,
       latents.d.transposed(), 0, 1},
      {"Ψ",
       "Each column is a group: the features that one d raises together.",
       weights,
       model.psi,
       1,
       1,
       {kD}},
      {"Ψd",
       "The amplitude of each feature.",
       vector,
       product(model.psi, latents.d).transposed(),
       2,
       1,
       {kPsi}},
      {"⊙",
       "Multiplies the two, feature by feature, to give the coefficients.",
       vector,
       a.transposed(),
       3,
       0.5,
       {kSigns, kAmplitudes}},
      {"Φ",
       "A basis function for each feature. The coefficients say how much of it to add.",
       bank,
       model.phi.transposed(),
       4,
       0,
       {kProduct}},
      {"σn", "Gaussian noise: what the basis functions leave unexplained.", noise, residual, 4, 1},
      {"x", "The patch. The model sees it whitened.", patch, x, 5, 0.5, {kPhi, kNoise}},
  };
}

}  // namespace patchscope::bilinear
