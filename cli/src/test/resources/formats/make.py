"""Makes the Parquet, HDF5 and Excel fixtures from betas.tsv. Needs pandas, pyarrow, h5py, openpyxl."""
import struct

import h5py
import openpyxl
import pandas as pd
import pyarrow as pa

betas = pd.read_csv("betas.tsv", sep="\t", index_col=0)
betas.reset_index().to_parquet("snappy.parquet", index=False)
betas.rename_axis(None).astype("float32").to_parquet("index.parquet", compression="zstd")
betas.T.to_parquet("turned.parquet", compression="gzip")
pd.DataFrame({"cpg": ["cg00000001"], "logFC": [-0.04], "P.Value": [0.01], "n": [500]}).to_parquet("dots.parquet")
with open("plain-v2.rds", "rb") as plain, pa.output_stream("zstd.rds", compression="zstd") as out:
    out.write(plain.read())

with h5py.File("plain.h5", "w") as file:
    file["betas"] = betas.values
    file["probes"], file["samples"] = list(betas.index), list(betas.columns)
with h5py.File("chunked.h5", "w") as file:
    file.create_dataset("X", data=betas.values.T, dtype="f4", chunks=(3, 1), compression="gzip")
    file["var/_index"], file["obs/_index"] = list(betas.index), list(betas.columns)
    file["obs/site"] = ["a", "b", "c"]

book = openpyxl.Workbook()
book.active.append(["Contents", "Two tables"])
sheet = book.create_sheet("Betas")
sheet.append(["probe", *betas.columns])
for probe, row in betas.iterrows():
    sheet.append([probe, *(None if pd.isna(value) else value for value in row)])
book.save("betas.xlsx")

book = openpyxl.Workbook()
book.remove(book.active)
for name, sign in (("Table S1", 1), ("Table S2", -1)):
    sheet = book.create_sheet(name)
    sheet.append([name + ". Top hits"])
    sheet.append([None, "Crude (n=500)", None, "Adjusted (n=450)"])
    sheet.append(["CpG", "β", "SE", "β", "SE"])
    sheet.append(["cg00000001", sign * 0.08, 0.01, sign * 0.04, 0.01])
    sheet.append(["cg00000002", -0.03, 0.01, -0.02, 0.01])
    sheet.append([])
    sheet.append(["Adjusted for age and sex."])
book.save("supplement.xlsx")

# One sequence, ACGTTCGA, packed with T, C, A and G as 0 to 3.
with open("tiny.2bit", "wb") as file:
    file.write(struct.pack("<4IB4sI4I", 0x1A412743, 0, 1, 0, 4, b"chr1", 25, 8, 0, 0, 0))
    file.write(bytes([0b10011100, 0b00011110]))
