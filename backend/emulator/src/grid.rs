//! The shape of a launch: its work-groups, and their work-items.

use gcn_mc::metadata::Interface;

use crate::launch::Launch;

const AXES: [char; 3] = ['X', 'Y', 'Z'];
const LARGEST_CLUSTER: u128 = 16;

/// The sizes of a launch, in all three dimensions. None is zero.
pub struct Grid {
    pub dimensions: u16,
    pub global: [u32; 3],
    pub local: [u32; 3],
    pub offset: [u64; 3],
    /// The work-groups of a cluster, if the kernel asks for clusters.
    pub cluster_size: Option<[u32; 3]>,
}

/// One work-group. Those at the edge of the grid may be smaller than the others.
#[derive(Clone, Copy)]
pub struct Group {
    pub id: [u32; 3],
    pub size: [u32; 3],
}

impl Grid {
    /// Checks the sizes against what the kernel allows, and against the processor's `largest_group`.
    pub fn new(launch: &Launch, interface: &Interface, largest_group: u32) -> Result<Self, String> {
        let dimensions = launch.global.len();
        if dimensions == 0 || dimensions.max(launch.local.len()).max(launch.offset.len()) > 3 {
            return Err("a launch has one, two or three dimensions".into());
        }
        let global = padded(&launch.global, 1);
        let local = padded(&launch.local, 1);
        if global.contains(&0) || local.contains(&0) {
            return Err("the global and local sizes must be at least 1 in each dimension".into());
        }
        let volume = |size: [u32; 3]| size.into_iter().map(u128::from).product::<u128>();
        if volume(global) >> u64::BITS != 0 {
            return Err("a launch has fewer than 2^64 work-items".into());
        }
        let largest = interface.max_workgroup_size.min(largest_group);
        if volume(local) > largest.into() {
            return Err(format!("a work-group has {} work-items, but the kernel allows {largest}", volume(local)));
        }
        if let Some([x, y, z]) = interface.required_workgroup_size.filter(|&required| required != local) {
            return Err(format!("the kernel requires a local size of {x},{y},{z}"));
        }
        let cluster_size = interface.cluster_size;
        if cluster_size.is_some_and(|size| !(1..=LARGEST_CLUSTER).contains(&volume(size))) {
            return Err(format!("a cluster has from 1 to {LARGEST_CLUSTER} work-groups"));
        }
        let grid =
            Self { dimensions: dimensions as u16, global, local, offset: padded(&launch.offset, 0), cluster_size };
        for (axis, name) in AXES.into_iter().enumerate() {
            if interface.uniform_workgroup_size && !global[axis].is_multiple_of(local[axis]) {
                return Err(format!("the kernel requires whole work-groups, but the last in {name} is partial"));
            }
            if cluster_size.is_some_and(|size| !grid.counts()[axis].is_multiple_of(size[axis])) {
                return Err(format!("the kernel requires whole clusters, but the last in {name} is partial"));
            }
            if let Some(most) = interface.max_workgroups[axis].filter(|&most| most != 0 && grid.counts()[axis] > most) {
                return Err(format!("the kernel allows at most {most} work-groups in {name}"));
            }
        }
        Ok(grid)
    }

    /// The number of work-groups in each dimension, partial ones included.
    pub fn counts(&self) -> [u32; 3] {
        std::array::from_fn(|axis| self.global[axis].div_ceil(self.local[axis]))
    }

    /// The number of work-groups.
    pub fn group_count(&self) -> u64 {
        self.counts().into_iter().map(u64::from).product()
    }

    /// The number of work-groups that run together. Without clusters, each is one by itself.
    pub fn groups_per_cluster(&self) -> u64 {
        self.cluster_size.map_or(1, |size| size.into_iter().map(u64::from).product())
    }

    /// The number of clusters.
    pub fn cluster_count(&self) -> u64 {
        self.group_count() / self.groups_per_cluster()
    }

    /// The work-group at a place in the cluster with this index. In both, X runs fastest.
    pub fn group(&self, cluster: u64, place: u64) -> Group {
        let shape = self.cluster_size.unwrap_or([1; 3]);
        let counts = self.counts();
        let outer = coordinates(cluster, std::array::from_fn(|axis| counts[axis] / shape[axis]));
        let inner = coordinates(place, shape);
        let id: [u32; 3] = std::array::from_fn(|axis| outer[axis] * shape[axis] + inner[axis]);
        let size = std::array::from_fn(|axis| self.local[axis].min(self.global[axis] - id[axis] * self.local[axis]));
        Group { id, size }
    }
}

impl Group {
    /// The number of work-items.
    pub fn item_count(&self) -> usize {
        self.size.iter().product::<u32>() as usize
    }

    /// The id of the `index`th work-item.
    pub fn item(&self, index: usize) -> [u32; 3] {
        coordinates(index as u64, self.size)
    }
}

fn coordinates(index: u64, size: [u32; 3]) -> [u32; 3] {
    let [width, height, _] = size.map(u64::from);
    if index < width {
        return [index as u32, 0, 0];
    }
    [index % width, index / width % height, index / width / height].map(|coordinate| coordinate as u32)
}

fn padded<T: Copy>(given: &[T], default: T) -> [T; 3] {
    std::array::from_fn(|axis| given.get(axis).copied().unwrap_or(default))
}
