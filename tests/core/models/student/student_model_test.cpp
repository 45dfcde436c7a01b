#include "core/models/student/student_model.h"

#include <cmath>

#include "core/analysis/likelihood.h"
#include "core/base/error.h"
#include "core/models/capabilities.h"
#include "core/numeric/random.h"
#include "tests/core/models/undirected/undirected_oracles.h"
#include "tests/support/suite.h"

namespace patchscope {

class StudentModelTest : public QObject {
  Q_OBJECT

 private slots:
  void parameter_gradients_match_finite_differences() {
    const Parameters parameters = test::random_student(3, 7, 0.3F);
    StudentEnergy energy(parameters);
    COMPARE_NEAR(test::worst_parameter_error(energy, parameters), 0, 0.01);
  }

  void the_closed_form_and_the_annealing_match_quadrature() {
    const StudentModel complete(test::random_student(2, 2, 1.2F));
    QVERIFY(evaluate(complete, Matrix(1, 2)).exact());
    COMPARE_NEAR(test::evaluated_log_normaliser(complete), test::planar_log_normaliser(complete),
                 0.01);
    const StudentModel overcomplete(test::random_student(2, 5, 0.3F));
    COMPARE_NEAR(test::evaluated_log_normaliser(overcomplete),
                 test::planar_log_normaliser(overcomplete), 0.1);
  }

  void annealing_a_complete_model_gives_its_closed_form() {
    const StudentModel model(test::random_student(30, 30, 1.5F));
    const double exact = test::evaluated_log_normaliser(model);
    COMPARE_NEAR(anneal_outward(model.radial_target(), {8}).log_normaliser, exact, 0.1);
    const Matrix patches = model.sample(128, 0, {});
    COMPARE_NEAR(anneal_inward(model.radial_target(), patches, {}, {8}).log_normaliser, exact, 0.1);
  }

  void samples_of_a_complete_model_have_its_variances() {
    const StudentModel model(test::random_student(3, 3, 4));
    const Matrix responses =
        model.as<Encoder>().encode(model.sample(20000, 0, {}), Encoding::mode, {});
    for (int j = 0; j < 3; ++j) {
      double variance = 0;
      for (int n = 0; n < responses.rows(); ++n) variance += std::pow(responses(n, j), 2) / 20000;
      COMPARE_NEAR(variance * (2 * model.parameters()[Student::kAlpha](j, 0) - 3), 1, 0.05);
    }
  }

  void a_model_with_no_density_is_refused_or_never_settles() {
    Record record = StudentModel(test::random_student(2, 2, 1)).record();
    record.vectors["alpha"][1] = 0.5F;
    QVERIFY_THROWS_EXCEPTION(InputError, StudentModel::load(record));
    // Along the second axis the density falls only as |x|^−0.4.
    const StudentModel open({Matrix(3, 2, std::vector<float>{1, 0, 2, 0, 0, 1}),
                             Matrix(3, 1, std::vector<float>{1, 1, 0.2F})});
    QVERIFY(!evaluate(open, Matrix(1, 2, 1)).settled);
  }
};

PATCHSCOPE_TEST(StudentModelTest)

}  // namespace patchscope

#include "student_model_test.moc"
