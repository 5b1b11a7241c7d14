//! How much memory the process may take, and how much of that the budget gets.

use std::{fs, path::Path};

use nix::sys::resource::{Resource, getrlimit};

const MIB: usize = 1 << 20;
/// What a system that does not tell is taken to have.
const UNKNOWN: usize = 2048 * MIB;
/// For threads' stacks, connections, small requests and the small caches.
const UNCOUNTED: usize = 64 * MIB;

/// The least of the cgroup's limit, `RLIMIT_DATA` and the machine's memory.
pub fn process_limit() -> usize {
    let data = getrlimit(Resource::RLIMIT_DATA).ok().and_then(|(soft, _)| soft.try_into().ok());
    let root = Path::new("/");
    [data, cgroup(root)].into_iter().flatten().fold(machine(root).unwrap_or(UNKNOWN), usize::min)
}

/// What `limit` leaves beside the bodies of requests, less an eighth for what the allocator keeps.
pub fn default_budget(limit: usize, body_bytes: usize) -> usize {
    (limit - limit / 8).saturating_sub(UNCOUNTED + body_bytes).max(limit / 4)
}

fn machine(root: &Path) -> Option<usize> {
    let info = fs::read_to_string(root.join("proc/meminfo")).ok()?;
    let total = info.lines().find_map(|line| line.strip_prefix("MemTotal:"))?;
    total.trim_end_matches("kB").trim().parse::<usize>().ok()?.checked_mul(1024)
}

/// The least limit of the process's group and those above it, in either version of cgroups. A
/// container may see only the top of that path.
fn cgroup(root: &Path) -> Option<usize> {
    let groups = fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (mount, file) = match controllers {
            "" => ("sys/fs/cgroup", "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                ("sys/fs/cgroup/memory", "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let read = |group| fs::read_to_string(root.join(mount).join(group).join(file)).ok();
        Path::new(group).ancestors().filter_map(|group| read(group)?.trim().parse().ok()).min()
    };
    groups.lines().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit_with(files: &[(&str, &str)]) -> Option<usize> {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        cgroup(root.path())
    }

    #[test]
    fn a_cgroups_limit_is_the_least_on_its_path() {
        let service = [
            ("proc/self/cgroup", "0::/system.slice/annals.service\n"),
            ("sys/fs/cgroup/system.slice/annals.service/memory.max", "max\n"),
            ("sys/fs/cgroup/system.slice/memory.max", "3000\n"),
            ("sys/fs/cgroup/memory.max", "4000\n"),
        ];
        assert_eq!(limit_with(&service), Some(3000));
        assert_eq!(limit_with(&service[..2]), None);
        assert_eq!(limit_with(&[("proc/self/cgroup", "0::/\n"), service[3]]), Some(4000));
        let container = [
            ("proc/self/cgroup", "5:cpu:/docker/a\n4:memory:/docker/a\n0::/\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "2000\n"),
        ];
        assert_eq!(limit_with(&container), Some(2000));
    }
}
