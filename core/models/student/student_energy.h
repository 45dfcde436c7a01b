#pragma once

#include "core/models/undirected/free_energy.h"

namespace patchscope {

/// The arrays of the Parameters of a product of Student's t.
struct Student {
  enum Array {
    kW,      ///< (J, L), with J ≥ L.
    kAlpha,  ///< (J, 1), above 0.
  };
};

/// F(x) = Σⱼ αⱼ log(1 + (wⱼ·x)²).
class StudentEnergy final : public FreeEnergy {
 public:
  explicit StudentEnergy(const Parameters& parameters);

  void bind(const Parameters& parameters) override { parameters_ = &parameters; }
  int dimension() const override { return dimension_; }
  void evaluate(const Tile& position, Tile& gradient, Lanes* energy) override;
  void add_gradient(const Tile& position, const Lanes& weights, Parameters& gradient) override;

 private:
  const Parameters* parameters_;
  int dimension_;
  Tile responses_;  ///< y = W x, and then ∂F/∂y.
  Tile logs_;       ///< log(1 + y²), whenever the energy was asked for.
};

}  // namespace patchscope
