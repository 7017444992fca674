//! Where a model runs.

use std::str::FromStr;

use burn::tensor::Device as BurnDevice;

use crate::{Error, Result};

/// Where a model runs. It parses from `cpu` (or `flex`), `ndarray`, `wgpu` and `auto`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// The CPU, through burn-flex and integer kernels.
    #[default]
    Cpu,
    /// The CPU, through burn-ndarray in floats. Needs the `ndarray` feature.
    NdArray,
    /// The best adapter that wgpu finds, even a software one. Needs the `wgpu` feature.
    Wgpu,
    /// A real GPU if the `wgpu` feature is on and there is one, else the CPU.
    Auto,
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_ascii_lowercase().as_str() {
            "cpu" | "flex" => Ok(Self::Cpu),
            "ndarray" => Ok(Self::NdArray),
            "wgpu" | "gpu" => Ok(Self::Wgpu),
            "auto" => Ok(Self::Auto),
            _ => Err(Error::Device(format!("`{name}` is none of cpu, ndarray, wgpu and auto"))),
        }
    }
}

impl Device {
    pub(crate) fn open(self) -> Result<BurnDevice> {
        match self {
            #[cfg(feature = "wgpu")]
            Self::Wgpu => gpu::adapter().map(|adapter| adapter.device),
            #[cfg(not(feature = "wgpu"))]
            Self::Wgpu => Err(Error::Device("this build lacks the `wgpu` feature".into())),
            #[cfg(feature = "ndarray")]
            #[allow(deprecated)]
            Self::NdArray => Ok(BurnDevice::ndarray()),
            #[cfg(not(feature = "ndarray"))]
            Self::NdArray => Err(Error::Device("this build lacks the `ndarray` feature".into())),
            #[cfg(feature = "wgpu")]
            Self::Auto if gpu::adapter().is_ok_and(|adapter| !adapter.is_software) => {
                Self::Wgpu.open()
            }
            Self::Cpu | Self::Auto => Ok(BurnDevice::flex()),
        }
    }
}

#[cfg(feature = "wgpu")]
mod gpu {
    use std::sync::LazyLock;

    use burn::tensor::wgpu::wgpu::DeviceType;

    use super::{BurnDevice, Error, Result};

    #[derive(Clone)]
    pub struct Adapter {
        pub device: BurnDevice,
        pub is_software: bool,
    }

    /// wgpu's runtime can be set up only once in a process.
    static ADAPTER: LazyLock<Result<Adapter, String>> = LazyLock::new(|| {
        let (device, setup) = BurnDevice::wgpu_options()
            .init_with_setup()
            .map_err(|cause| format!("wgpu found no adapter that it can use: {cause}"))?;
        let is_software = setup.adapter.get_info().device_type == DeviceType::Cpu;
        Ok(Adapter { device, is_software })
    });

    pub fn adapter() -> Result<Adapter> {
        ADAPTER.clone().map_err(Error::Device)
    }
}
