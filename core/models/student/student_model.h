#pragma once

#include "core/models/student/student_energy.h"
#include "core/models/undirected/undirected_model.h"

namespace patchscope {

/// The product of Student's t of Welling, Hinton and Osindero (2003), complete or overcomplete.
class StudentModel final : public UndirectedModel {
 public:
  explicit StudentModel(Parameters parameters) : UndirectedModel(std::move(parameters)) {}
  /// Throws InputError, also for a model that plainly cannot be normalised.
  static ModelPtr load(const Record& record);

  std::string kind() const override { return "student"; }
  int dimension() const override { return filters().cols(); }
  Record record() const override;
  std::unique_ptr<FreeEnergy> free_energy() const override;

  Summary summary() const override;
  std::vector<FilterBank> banks() const override;
  std::optional<PriorCurve> prior_curve() const override;

  /// Independent draws if the model is complete.
  Matrix sample(int count, std::uint64_t seed, const Progress& progress) const override;

  std::vector<LatentBlock> latents() const override;
  /// The filters' responses.
  Matrix encode(const Matrix& data, Encoding encoding, const Progress& progress) const override;
  /// The patch whose responses are nearest to the codes.
  Matrix decode(const Matrix& codes, const Matrix& data) const override;

 private:
  const Matrix& filters() const { return parameters()[Student::kW]; }
  std::span<const float> alpha() const { return parameters()[Student::kAlpha].values(); }
  bool complete() const { return filters().rows() == dimension(); }

  std::optional<double> exact_log_normaliser() const override;
};

}  // namespace patchscope
