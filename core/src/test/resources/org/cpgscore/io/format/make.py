"""Writes the Parquet and HDF5 files beside this script. Needs pyarrow, h5py and hdf5plugin."""
import datetime
from decimal import Decimal

import h5py
import hdf5plugin
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

PROBES = [f"cg{index:08d}" for index in range(1, 5)]
SAMPLES = ["A", "B", "C"]
BETAS = np.arange(1, 13).reshape(3, 4).T / 16

types = pa.table({
    "id": ["A", "B"],
    "plate": pa.array(["8", "1"]).dictionary_encode(),
    "small": pa.array([Decimal("-0.25"), None], pa.decimal128(6, 3)),
    "wide": pa.array([Decimal("-1.5"), Decimal("12345.678")], pa.decimal128(30, 10)),
    "u32": pa.array([2**32 - 1, 1], pa.uint32()),
    "u64": pa.array([2**64 - 1, None], pa.uint64()),
    "day": [datetime.date(2020, 1, 31), None],
    "drawn": [datetime.datetime(1969, 12, 1, 13, 5, 9), datetime.datetime(2020, 1, 31)],
    "clock": [datetime.time(13, 5, 9), None],
    "half": pa.array(np.array([0.5, -2], np.float16)),
})
pq.write_table(types, "types.parquet", store_decimal_as_integer=True)
pq.write_table(types, "types-int96.parquet", use_deprecated_int96_timestamps=True)
decimals = {sample: pa.array(map(Decimal, BETAS[:, index]), pa.decimal128(5, 4)) for index, sample in enumerate(SAMPLES)}
pq.write_table(pa.table({"probe": PROBES} | decimals), "decimal.parquet")
matrix = pa.table({"probe": PROBES} | dict(zip(SAMPLES, BETAS.T)))
pq.write_table(matrix, "brotli.parquet", compression="brotli")
pq.write_table(matrix, "checksum.parquet", compression="none", write_page_checksum=True, write_statistics=False)


def write_hdf5(name, row_count=4, libver=None, dataset_name="betas", **options):
    with h5py.File(name, "w", libver=libver) as file:
        file.create_dataset(dataset_name, (4, 3), "f8", chunks=(2, 2), **options)[:row_count] = BETAS[:row_count]
        file["probes"], file["samples"] = np.array(PROBES, "S"), np.array(SAMPLES, "S")


write_hdf5("unwritten.h5", 2, fillvalue=np.nan)
write_hdf5("unwritten-fixed-array.h5", 2, "latest", fillvalue=np.nan)
write_hdf5("unwritten-zero.h5", 2)
write_hdf5("checksum.h5", fletcher32=True)
write_hdf5("blosc.h5", **hdf5plugin.Blosc())
write_hdf5("unlimited.h5", libver="latest", maxshape=(None, None))
write_hdf5("unlimited-gzip.h5", libver="latest", maxshape=(None, None), compression="gzip")
write_hdf5("unlimited-columns.h5", libver="latest", maxshape=(4, None))
write_hdf5("detection.h5", dataset_name="detP")

for name in ["nullable.h5ad", "sparse.h5ad"]:
    with h5py.File(name, "w") as file:
        if name == "sparse.h5ad":
            file["X/data"], file["X/indices"], file["X/indptr"] = [0.5], [0], [0, 1, 1, 1]
        else:
            file["X"] = BETAS.T
        file["obsm/X_pca"] = np.ones((3, 2))
        for axis, column, ids in [("obs", "barcode", SAMPLES), ("var", "_index", PROBES)]:
            file[f"{axis}/{column}/values"], file[f"{axis}/{column}/mask"] = np.array(ids, "S"), [False] * len(ids)
            file[axis].attrs["_index"] = column
        file["obs/id"] = np.array(["x", "y", "z"], "S")
