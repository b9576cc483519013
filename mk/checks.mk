# The suites again, on other OpenCL implementations and under sanitizers.
