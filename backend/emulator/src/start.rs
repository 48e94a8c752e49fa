//! The state in which a wave starts: what the descriptor enables, and garbage everywhere else.

use std::ops::Range;

use gcn_isa::{Feature, Notation, Reg, RegFile, RegisterRange};
use gcn_mc::descriptor::{Descriptor, DescriptorField as Field, allocated_sgprs, preload_entry_offset};

use crate::barrier::Membership;
use crate::calls::Calls;
use crate::dispatch::Dispatch;
use crate::error::{Cause, Checked};
use crate::garbage;
use crate::grid::Group;
use crate::hazards::Tracker;
use crate::memory::{self, SCRATCH_BASE};
use crate::program::{Allocation, Program};
use crate::replays::Replays;
use crate::step::{Context, Shared, State};
use crate::timing::Clock;
use crate::wave::{FILE_SIZE, Lanes, MAX_LANES, Mode, Wave, lanes_in};

const PRELOAD_PROLOGUE: u64 = Descriptor::PRELOAD_ENTRY_OFFSET;
/// The fewest initial SGPRs with which a processor that has [`Feature::UserSgprInit16Bug`] sets them reliably.
const RELIABLE_SGPR_COUNT: usize = 16;

/// The fields of the descriptor that MODE starts from, and their places in it.
const MODE_FIELDS: [(Field, u32); 5] = [
    (Field::FloatRoundMode32, 0),
    (Field::FloatRoundMode16And64, 2),
    (Field::FloatDenormMode32, 4),
    (Field::FloatDenormMode16And64, 6),
    (Field::Fp16Overflow, 23),
];
/// Those that later processors lack, and behave as if they were set.
const LEGACY_MODE_FIELDS: [(Field, u32); 2] = [(Field::Dx10Clamp, 8), (Field::IeeeMode, 9)];

/// Starts the waves of one launch.
pub struct Starter<'a> {
    dispatch: &'a Dispatch,
    allocation: Allocation,
    /// The scalar registers as far as all waves agree.
    scalars: [u32; FILE_SIZE],
    /// Garbage for the VGPRs and then the AGPRs.
    vectors: Vec<Lanes>,
    mode: Mode,
    /// The SGPRs that hold preloaded arguments.
    preloaded: Range<usize>,
}

impl<'a> Starter<'a> {
    pub fn new(dispatch: &'a Dispatch, allocation: Allocation) -> Self {
        let descriptor = &dispatch.kernel.descriptor;
        let target = dispatch.target;
        let rows = 0..(allocation.vgprs + allocation.agprs) as usize;
        let vectors = rows.map(garbage::row);
        let legacy = LEGACY_MODE_FIELDS
            .map(|(field, bit)| if field.exists_on(target) { descriptor.get(field) } else { 1 } << bit);
        let mode = MODE_FIELDS.map(|(field, bit)| descriptor.get(field) << bit).into_iter().chain(legacy).sum();

        let mut scalars = garbage::scalars();
        let mut preloaded = 0..0;
        for (field, first, count) in descriptor.user_sgprs() {
            let places = first as usize..(first + count) as usize;
            for (sgpr, value) in scalars[places.clone()].iter_mut().zip(user_sgprs(dispatch, field)) {
                *sgpr = value;
            }
            if field == Field::UserSgprKernargPreloadLength {
                preloaded = places;
            }
        }
        Self { dispatch, allocation, scalars, vectors: vectors.collect(), mode: Mode(mode), preloaded }
    }

    /// A context for the wave at this place in each work-group.
    pub fn context(&self, place: usize) -> Context {
        let descriptor = &self.dispatch.kernel.descriptor;
        let target = self.dispatch.target;
        let lanes = target.wave_size() as usize;
        let scratch_size = (descriptor.get(Field::EnablePrivateSegment) * self.dispatch.scratch_size) as usize * lanes;
        Context::new(target, SCRATCH_BASE + (place * scratch_size) as u64, scratch_size)
    }

    /// Makes a context, whose last wave has ended, the wave at `place` in `group`.
    pub fn start(&self, context: &mut Context, group: Group, place: usize) {
        let skipped = if self.preloaded.is_empty() { 0 } else { preload_entry_offset(self.dispatch.target) };
        let entry = self.dispatch.kernel.entry.wrapping_add(skipped);
        (context.state, context.pc, context.last_pc) = (State::Running, entry, entry);
        (context.clock, context.hardware_registers, context.barriers_passed) = (Clock::default(), [0; _], 0);
        context.cluster_barriers_passed = 0;
        context.hazards = Tracker::default();
        context.calls = Calls::default();
        context.replays = Replays::default();
        context.membership = Membership::default();
        context.scratch.forget();

        let wave = &mut context.wave;
        let (vgprs, agprs) = self.vectors.split_at(self.allocation.vgprs as usize);
        wave.vectors[..vgprs.len()].copy_from_slice(vgprs);
        wave.vectors[Wave::row(Reg::new(RegFile::Accumulator, 0, 1))..][..agprs.len()].copy_from_slice(agprs);
        (wave.scalars, wave.mode) = (self.scalars, self.mode);
        let items = (group.item_count() - place * wave.lanes()).min(wave.lanes());
        wave.set_pair(Reg::EXEC, u64::MAX >> (MAX_LANES - items));
        self.set_system_sgprs(wave, group, place, context.scratch.base());
        self.set_work_item_ids(wave, group, place);
        if let Some(size) = self.dispatch.grid.cluster_size {
            self.enter_cluster(context, group, size);
        }
    }

    fn enter_cluster(&self, context: &mut Context, group: Group, size: [u32; 3]) {
        let target = self.dispatch.target;
        let pack = |notation: Notation, fields: &[(&str, u32)]| {
            let fields = fields.iter().filter_map(|&(name, value)| Some((notation.subfield(target, name)?, value)));
            fields.fold(0, |word, (field, value)| field.insert(word, value))
        };
        let [x, y, z] = std::array::from_fn(|axis| group.id[axis] % size[axis]);
        let [last_x, last_y, last_z] = size.map(|count| count - 1);
        let last = size.iter().product::<u32>() - 1;
        let fields =
            [("x", x), ("y", y), ("z", z), ("last_x", last_x), ("last_y", last_y), ("last_z", last_z), ("last", last)];
        if let Some(ttmp) = RegisterRange::from_prefix("ttmp") {
            context.wave.scalars[usize::from(ttmp.first) + 6] = pack(Notation::ClusterPlace, &fields);
        }
        if let Some(id) = Notation::HardwareRegister.value(target, "HW_REG_IB_STS2") {
            let fields = [("cluster", 1), ("place", x + size[0] * (y + size[1] * z))];
            context.hardware_registers[id as usize] = pack(Notation::ClusterStatus, &fields);
        }
    }

    fn set_system_sgprs(&self, wave: &mut Wave, group: Group, place: usize, scratch_base: u64) {
        let descriptor = &self.dispatch.kernel.descriptor;
        let target = self.dispatch.target;
        let enables = |field| descriptor.get(field) != 0;
        let cluster = self.dispatch.grid.cluster_size.unwrap_or([1; 3]);
        let [x, y, z] = std::array::from_fn(|axis| group.id[axis] / cluster[axis]);
        let waves = group.item_count().div_ceil(wave.lanes()) as u32;
        let has_ids = !target.has(Feature::ArchitectedWorkgroupIds);
        let has_offset = !target.has(Feature::ArchitectedFlatScratch);
        let candidates = [
            (has_ids && enables(Field::SystemSgprWorkgroupIdX), x),
            (has_ids && enables(Field::SystemSgprWorkgroupIdY), y),
            (has_ids && enables(Field::SystemSgprWorkgroupIdZ), z),
            (enables(Field::SystemSgprWorkgroupInfo), u32::from(place == 0) << 31 | waves),
            (has_offset && enables(Field::EnablePrivateSegment), (scratch_base - SCRATCH_BASE) as u32),
        ];
        let values = candidates.into_iter().filter(|&(enabled, _)| enabled).map(|(_, value)| value);
        let first = descriptor.user_sgpr_count(target) as usize;
        let is_unreliable = target.has(Feature::UserSgprInit16Bug) && wave.lanes() == 32;
        if !is_unreliable || first + values.clone().count() >= RELIABLE_SGPR_COUNT {
            for (sgpr, value) in wave.scalars[first..].iter_mut().zip(values) {
                *sgpr = value;
            }
        }

        if let Some(ttmp) = RegisterRange::from_prefix("ttmp").filter(|_| !has_ids) {
            let ttmp = &mut wave.scalars[ttmp.first.into()..];
            ttmp[7] = y & 0xffff | if enables(Field::SystemSgprWorkgroupIdZ) { z << 16 } else { 0 };
            ttmp[8] = (place as u32) << 25;
            ttmp[9] = x;
        }
        if !has_offset {
            wave.set_pair(Reg::FLAT_SCRATCH, scratch_base);
        }
    }

    fn set_work_item_ids(&self, wave: &mut Wave, group: Group, place: usize) {
        let axes = self.dispatch.kernel.descriptor.get(Field::SystemVgprWorkitemId) as usize + 1;
        let is_packed = self.dispatch.target.has(Feature::PackedWorkItemIds);
        for lane in lanes_in(wave.exec()) {
            let ids = group.item(place * wave.lanes() + lane).into_iter().enumerate().take(axes);
            if is_packed {
                wave.vectors[0][lane] = ids.map(|(axis, id)| id << (10 * axis)).sum();
            } else {
                for (axis, id) in ids {
                    wave.vectors[axis][lane] = id;
                }
            }
        }
    }

    /// Checks that the registers of a work-group's waves fit its SIMDs at once. A GPU would never start it otherwise.
    pub fn check_room(&self, waves: u32) -> Checked {
        let descriptor = &self.dispatch.kernel.descriptor;
        let target = self.dispatch.target;
        let room = target.vector_registers_for(waves.div_ceil(target.simds_per_workgroup()));
        let asked = descriptor.vgpr_count(target);
        if asked > room {
            let message =
                format_args!("{waves} waves have room for {room} VGPRs each, but the descriptor asks for {asked}");
            return Err(Cause::Register.fault(message));
        }
        let sgprs = descriptor.sgpr_count(target);
        let needed = allocated_sgprs(target, sgprs);
        if sgprs != needed {
            return Err(
                Cause::Register.fault(format_args!("the descriptor asks for {sgprs} SGPRs, but must for {needed}"))
            );
        }
        Ok(())
    }

    /// Takes a wave that has just started through the entry for firmware that does not preload arguments, and checks
    /// that it comes out with the same ones. That does not count in the statistics.
    pub fn check_preload(&self, context: &mut Context, program: &mut Program, shared: &mut Shared) -> Checked {
        if self.preloaded.is_empty() || preload_entry_offset(self.dispatch.target) == 0 {
            return Ok(());
        }
        let entry = self.dispatch.kernel.entry;
        let body = context.pc;
        context.pc = entry;
        for index in self.preloaded.clone() {
            context.wave.scalars[index] = garbage::word(index);
        }
        for _ in 0..PRELOAD_PROLOGUE / 4 {
            if (entry..body).contains(&context.pc) {
                context.run(program, shared, 1)?;
            }
        }
        let wrong = self.preloaded.clone().find(|&index| context.wave.scalars[index] != self.scalars[index]);
        let problem = match wrong {
            _ if context.pc != body || context.state != State::Running => "do not lead to the code after them".into(),
            Some(index) => format!("do not load s{index} with the argument that newer firmware puts there"),
            None => {
                context.clock = Clock::default();
                return Ok(());
            }
        };
        Err(Cause::Preload.fault(format_args!("the kernel's first {PRELOAD_PROLOGUE} bytes {problem}")))
    }
}

/// What the user SGPRs of one field hold. There may be more values than SGPRs.
fn user_sgprs(dispatch: &Dispatch, field: Field) -> Vec<u32> {
    let value = match field {
        Field::UserSgprPrivateSegmentBuffer => return memory::scratch_resource(dispatch.target).into(),
        Field::UserSgprKernargPreloadLength => return preloaded_words(&dispatch.kernel.descriptor, &dispatch.kernargs),
        Field::UserSgprDispatchPtr => dispatch.packet_address,
        Field::UserSgprQueuePtr => dispatch.queue_address,
        Field::UserSgprKernargSegmentPtr => dispatch.kernarg_address,
        Field::UserSgprFlatScratchInit if dispatch.target.has(Feature::FlatScratchByOffset) => {
            u64::from(dispatch.scratch_size) << 32
        }
        Field::UserSgprFlatScratchInit => SCRATCH_BASE,
        Field::UserSgprPrivateSegmentSize => dispatch.scratch_size.into(),
        _ => 0,
    };
    vec![value as u32, (value >> 32) as u32]
}

fn preloaded_words(descriptor: &Descriptor, kernargs: &[u8]) -> Vec<u32> {
    let first = descriptor.get(Field::UserSgprKernargPreloadOffset) as usize;
    let mut bytes = kernargs.to_vec();
    garbage::extend(&mut bytes, 4 * (first + descriptor.get(Field::UserSgprKernargPreloadLength) as usize));
    bytes.as_chunks().0[first..].iter().copied().map(u32::from_le_bytes).collect()
}
