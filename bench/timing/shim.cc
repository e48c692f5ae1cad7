#include "bench/timing/shim.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <exception>
#include <iterator>
#include <string>
#include <vector>

namespace {

// Each benchmark is named by its entrant's index, because interleaving reorders the reports.
class Collector : public benchmark::BenchmarkReporter {
  public:
    explicit Collector(shim_entrant *const *entrants) : entrants_(entrants) {}

    bool ReportContext(const Context &) override { return true; }

    void ReportRuns(const std::vector<Run> &runs) override {
        for (const Run &run : runs) {
            shim_entrant &entrant = *entrants_[std::stoul(run.run_name.function_name)];
            if (run.run_type == Run::RT_Iteration && entrant.sample_count < SHIM_MAX_SAMPLES) {
                entrant.cpu_times[entrant.sample_count] = run.GetAdjustedCPUTime();
                entrant.real_times[entrant.sample_count++] = run.GetAdjustedRealTime();
            }
        }
    }

  private:
    shim_entrant *const *entrants_;
};

// The last two flags override any BENCHMARK_ variables in the environment.
bool initialize() {
    static char arguments[][48] = {"quantkern", "--benchmark_enable_random_interleaving=true",
                                   "--benchmark_list_tests=false", "--benchmark_out="};
    char *argv[] = {arguments[0], arguments[1], arguments[2], arguments[3], nullptr};
    int argc = std::size(arguments);
    benchmark::Initialize(&argc, argv);
    return argc == 1;
}

void enter(const shim_entrant &entrant, size_t index) {
    const auto body = [&entrant](benchmark::State &state) {
        entrant.repeat(entrant.context, entrant.warm_up_calls);
        while (state.KeepRunningBatch(state.max_iterations))
            entrant.repeat(entrant.context, state.max_iterations);
    };
#ifdef __clang_analyzer__ // it cannot see that the registry owns the benchmark, and reports a leak in the
                          // header
    (void)body, (void)index;
#else
    benchmark::RegisterBenchmark(std::to_string(index).c_str(), body)
        ->Iterations(entrant.calls)
        ->Repetitions(entrant.repetitions)
        ->ReportAggregatesOnly(false)
        ->Unit(benchmark::kNanosecond);
#endif
}

} // namespace

bool shim_time(shim_entrant *const *entrants, size_t count) try {
    static const bool initialized = initialize();
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        if (entrants[i]->repetitions) {
            enter(*entrants[i], i);
            any = true;
        }
    }
    Collector collector(entrants);
    if (any)
        benchmark::RunSpecifiedBenchmarks(&collector, ".");
    benchmark::ClearRegisteredBenchmarks();
    return initialized &&
           std::all_of(entrants, entrants + count, [](auto *e) { return e->sample_count > 0; });
} catch (const std::exception &) {
    return false;
}

shim_machine shim_describe_machine(void) {
    const benchmark::CPUInfo &info = benchmark::CPUInfo::Get();
    shim_machine machine = {};
    machine.cpus = info.num_cpus;
    machine.hertz = info.cycles_per_second;
    machine.frequency_scaling = info.scaling == benchmark::CPUInfo::ENABLED;
    for (const auto &cache : info.caches) {
        if (machine.cache_count < std::size(machine.caches))
            machine.caches[machine.cache_count++] = {cache.type.c_str(), cache.level, cache.size,
                                                     cache.num_sharing};
    }
    return machine;
}
