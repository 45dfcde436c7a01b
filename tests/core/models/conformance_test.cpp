// What every registered family must do, under every combination of its settings' choices. A new
// family, prior or learning rule is covered without an edit here.

#include <chrono>
#include <ctime>
#include <set>
#include <thread>

#include "core/base/error.h"
#include "core/data/pixelwise.h"
#include "core/models/capabilities.h"
#include "core/models/diagram.h"
#include "core/models/family.h"
#include "core/models/image_model.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "core/sampling/hmc.h"
#include "tests/core/models/undirected/undirected_oracles.h"
#include "tests/support/suite.h"

namespace patchscope {

class ConformanceTest : public QObject {
  Q_OBJECT

  static constexpr int kSteps = 4;
  /// For a model of whole images.
  static constexpr PatchShape kCrop{4, 5, 3};
  static constexpr Canvas kCanvas{7, 10, true};

  struct Case {
    std::string name;
    const Family* family;
    Settings settings;
  };

  /// Small, but with several tiles in a step, so that threads and cancellation have an effect.
  /// A large σ keeps energies small enough for finite differences in single precision.
  static Settings small_settings(const Family& family) {
    Settings settings = default_settings(family.settings);
    const Settings small{{{"model.size", 6},
                          {"model.mean_units", 4},
                          {"model.sigma", 1.0},
                          {"model.filter_size", 3},
                          {"train.flow_iterations", 1},
                          {"train.batch_size", 256},
                          {"train.particles", 256}}};
    for (const auto& [key, value] : small.values) {
      if (settings.contains(key)) settings.set(key, value);
    }
    return settings;
  }

  static std::vector<Case> cases_of(const Family& family) {
    std::vector<Case> cases{{family.kind, &family, small_settings(family)}};
    for (const Setting& setting : family.settings) {
      if (setting.choices.empty()) continue;
      std::vector<Case> product;
      for (const Case& partial : cases) {
        for (const std::string& choice : setting.choices) {
          Case& next = product.emplace_back(partial);
          next.name += " " + choice;
          next.settings.set(setting.key, choice);
        }
      }
      cases = std::move(product);
    }
    return cases;
  }

  /// The schedule spans a whole run, so that a learner with stages goes through all of them.
  static Step scheduled(int iteration) {
    const float progress = static_cast<float>(iteration) / kSteps;
    return {iteration, 1 - progress, progress};
  }

  static std::vector<float> energies(const Model& model) {
    if (model.offers<ImageModel>()) {
      const auto& images = model.as<ImageModel>();
      Matrix gradient;
      return {static_cast<float>(images.energy(images.start_sample(kCanvas, 1, 0), gradient))};
    }
    const std::unique_ptr<Energy> energy = model.as<Scorer>().joint_energy();
    Chains points(energy->dimension());
    Random(1, "points").fill_normal(points.position.values());
    points.refresh(*energy);
    return {points.energy.begin(), points.energy.end()};
  }

  /// Over the pixels of one image, relative to the gradient's root mean square.
  static double worst_slope_error(const ImageModel& model) {
    constexpr float kStep = 1e-2F;
    const ImageChain chain = model.start_sample(kCanvas, 1, 0);
    Matrix gradient;
    Matrix unused;
    model.energy(chain, gradient);
    double worst = 0;
    for (std::size_t i = 0; i < gradient.size(); ++i) {
      const auto moved = [&](float step) {
        ImageChain other = chain;
        other.position.values()[i] += step;
        return model.energy(other, unused);
      };
      const double slope = (moved(kStep) - moved(-kStep)) / (2 * kStep);
      worst = std::max(worst, std::abs(slope - gradient.values()[i]));
    }
    return worst * std::sqrt(gradient.size()) / norm(gradient.values());
  }

  const Case& current() const {
    QFETCH_GLOBAL(int, index);
    return cases_[index];
  }

  LearnerStart start() const {
    const Settings& settings = current().settings;
    if (!is_pixelwise(settings)) return {settings, data_, 7};
    return {settings, crops_, 7, nullptr, std::make_shared<Preprocess>(pixelwise_identity(kCrop))};
  }

  std::unique_ptr<Learner> trained(int steps) const {
    auto learner = current().family->start(start());
    for (int i = 0; i < steps; ++i) learner->step(scheduled(i), {});
    return learner;
  }

  /// Repeats `step` until another thread asks for a stop, and does the completed ones on `twin`
  /// too. A step starts only if no stop was asked for, so true means that one stopped part-way.
  static bool interrupt(Learner& learner, Learner& twin, const Step& step,
                        std::chrono::duration<double> delay) {
    std::stop_source source;
    const std::jthread stopper([&] {
      std::this_thread::sleep_for(delay);
      source.request_stop();
    });
    int completed = 0;
    bool cancelled = false;
    try {
      for (; !source.stop_requested(); ++completed) learner.step(step, source.get_token());
    } catch (const Cancelled&) {
      cancelled = true;
    }
    for (int i = 0; i < completed; ++i) twin.step(step, {});
    return cancelled;
  }

  /// Enough patches that a pass over all of them is divided among the threads.
  const std::shared_ptr<const Matrix> data_ = test::sparse_mixtures(4200, 5);
  const std::shared_ptr<const Matrix> crops_ = test::sparse_mixtures(200, kCrop.size());
  std::vector<Case> cases_;

 private slots:
  void initTestCase_data() {
    for (const Family& family : families()) {
      std::ranges::move(cases_of(family), std::back_inserter(cases_));
    }
    QTest::addColumn<int>("index");
    for (int i = 0; i < std::ssize(cases_); ++i) QTest::newRow(cases_[i].name.c_str()) << i;
  }

  void init() { set_thread_count(1); }

  void the_joint_energy_has_the_right_gradient() {
    const ModelPtr model = trained(kSteps)->model();
    if (model->offers<ImageModel>()) {
      COMPARE_NEAR(worst_slope_error(model->as<ImageModel>()), 0, 0.01);
      return;
    }
    // No one step suits every point: a long one may cross a kink, and a short one rounds badly.
    COMPARE_NEAR(
        test::worst_slope_error(*model->as<Scorer>().joint_energy(), {2e-2F, 4e-3F, 5e-4F}), 0,
        0.01);
  }

  void the_diagram_joins_every_bank_to_the_patch() {
    const ModelPtr model = trained(0)->model();
    const Diagram diagram = diagram_of(*model, start().data->row_range(0, 1));
    std::set<std::pair<float, float>> places;
    std::size_t arrows = 0;
    for (const DiagramNode& node : diagram) {
      QVERIFY(!node.values.empty() && places.emplace(node.column, node.row).second);
      for (const int input : node.inputs) QVERIFY(diagram.at(input).column < node.column);
      arrows += node.inputs.size();
    }
    QCOMPARE(arrows, diagram.size() - 1);
    for (const FilterBank& bank : model->banks()) {
      QCOMPARE(std::ranges::count(diagram, bank.symbol, &DiagramNode::symbol), 1);
    }
  }

  void a_saved_model_loads_as_it_was() {
    const ModelPtr model = trained(kSteps)->model();
    QCOMPARE(model->kind(), current().family->kind);
    const ModelPtr loaded = current().family->load(model->record());
    QCOMPARE(loaded->kind(), model->kind());
    QVERIFY(loaded->record() == model->record());
    // A parameter that the record leaves out would show here.
    QVERIFY(energies(*loaded) == energies(*model));
  }

  void a_run_resumes_exactly_on_another_thread_count() {
    set_thread_count(2);
    const auto whole = trained(0);
    std::vector<Record> checkpoints;
    for (int i = 0; i < kSteps; ++i) {
      checkpoints.push_back(whole->state());
      whole->step(scheduled(i), {});
    }
    set_thread_count(1);
    for (const int pause : {1, kSteps - 1}) {
      const auto resumed = trained(0);
      resumed->restore(checkpoints[pause]);
      for (int i = pause; i < kSteps; ++i) resumed->step(scheduled(i), {});
      QVERIFY(resumed->state() == whole->state());
      QVERIFY(resumed->model()->record() == whole->model()->record());
    }
  }

  void a_step_that_has_begun_stops_and_changes_nothing() {
    // A request may come too late in a step to stop it, so they come at random times within one.
    constexpr int kWanted = 2;
    constexpr int kMostTries = 500;
    for (const int steps : {1, kSteps}) {
      const auto learner = trained(steps);
      const auto twin = trained(steps);
      const Step step = scheduled(steps - 1);
      const std::clock_t begun = std::clock();
      learner->step(step, {});
      const std::chrono::duration<double> duration(1.0 * (std::clock() - begun) / CLOCKS_PER_SEC);
      twin->step(step, {});
      Random random(0, "delays");
      int stopped = 0;
      for (int i = 0; i < kMostTries && stopped < kWanted; ++i) {
        stopped += interrupt(*learner, *twin, step, duration * random.uniform());
        QVERIFY(learner->state() == twin->state());
      }
      QCOMPARE(stopped, kWanted);
      learner->step(step, {});
      twin->step(step, {});
      QVERIFY(learner->state() == twin->state());
    }
  }
};

PATCHSCOPE_TEST(ConformanceTest)

}  // namespace patchscope

#include "conformance_test.moc"
