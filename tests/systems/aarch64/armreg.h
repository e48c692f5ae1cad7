/* NetBSD's. */
struct aarch64_sysctl_cpu_id {
    unsigned long ac_midr, ac_aa64isar0, ac_aa64isar1;
};
