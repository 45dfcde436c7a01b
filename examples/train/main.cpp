// Trains a small bilinear model on a folder of images: train_example IMAGES RUN.h5
#include <patchscope/patchscope.h>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: train_example IMAGES RUN.h5\n";
    return 2;
  }
  try {
    patchscope::Training training;
    training.data = {argv[1]};
    training.settings = {"data.patch_size=8", "data.components=20", "data.patches=10000",
                         "data.held_out=60"};
    training.iterations = 200;
    training.watch = [](const patchscope::TrainingStatus& status) {
      // This could change a live setting too, such as "model.prior=lognormal".
      patchscope::Steering steering;
      steering.stop = status.seconds > 600;
      return steering;
    };
    const auto model = patchscope::TrainedModel::train(training);
    model.save(argv[2]);

    const patchscope::Array phi = model.parameter("Phi");
    const patchscope::Array features = model.features(model.sample(5));
    std::cout << "Phi is " << phi.rows << " x " << phi.cols << ", and a patch has " << features.cols
              << " features.\nHeld out: " << model.evaluate().mean << " nats per patch.\n";
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
