"""What a column's name says of it, in English, Portuguese, Spanish, French, German, Italian and Dutch.

Words are in lower case, without accents. Under any other name, a column is judged by its values.
"""

import re
import unicodedata


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ID = _set("id uuid guid uid rowid identifier identificador identificacao identifiant identificativo kennung")
KEY = ID | _set(
    "no nr nro num nu number numero nummer code cod co cd codigo codice key chave clave ref reference "
    "index idx row serial unnamed hash numer номер код 编号"
)
# Whom a row is about.
SUBJECT = _set(
    "patient paciente paziente pac pat pt subject subj sujeito sujeto sujet proband participant participante "
    "teilnehmer person pessoa persona personne persoon individual individuo individu respondent respondente "
    "entrevistado customer cust client cliente kunde kunden klant user usuario utilisateur utente benutzer "
    "nutzer gebruiker username login member membro miembro socio mitglied employee emp funcionario servidor "
    "empleado employe mitarbeiter dipendente student aluno alumno estudante estudiante eleve etudiant "
    "schuler studente applicant candidate candidato borrower beneficiario beneficiary segurado subscriber "
    "donor doador player jogador jugador speaker guest visitor passenger passageiro driver motorista "
    "child crianca mother mae gestante animal pacjent pacjenta klient klienta "
    "пациент пациента клиент клиента 患者 客户 用户"
)
# What several rows may belong to, if the name also has a word of KEY.
RECORD = _set(
    "account acct conta cuenta compte konto household hh domicilio hogar menage haushalt familia case caso "
    "visit visita consulta encounter admission hadm stay internacao atendimento session sessao sesion order "
    "pedido commande bestellung invoice fatura factura transaction transacao claim sinistro policy apolice "
    "contract contrato contrat loan emprestimo ticket chamado record registro sample amostra specimen "
    "lesion device machine maquina card cartao booking processo protocolo document documento doc"
)
# Identifiers in their own right.
DOCUMENT = _set(
    "cpf cnpj rg cns nis pis ssn nif nie dni rut curp cedula bsn pesel nhs mrn prontuario matricula "
    "matricule passport passaporte pasaporte iban imei vin documento fiscale email mail correo courriel "
    "placa phone telephone telefone telefono telefon celular"
)
NAME = _set("name nome nombre nom naam fullname nm фио 姓名")
PART_NAME = _set(
    "first last given middle primeiro firstname lastname surname forename sobrenome apellido apellidos "
    "prenom vorname nachname cognome"
)
FILLER = _set("e de do da del du des of the full completo complet address endereco contact home mobile work")
# Kinds of thing, and whatever else many unrelated rows share.
KIND = _set(
    "city cidade ciudad ville stadt citta town municipio municipality mun munic ibge commune comuna county "
    "state estado uf province provincia region regiao country pais pays land district distrito bairro "
    "neighborhood neighbourhood zone zona area zip zipcode postcode postal cep plz location local place site "
    "category categoria categorie kategorie cat type tipo typ kind class classe status level grade segment "
    "sector setor industry cnae occupation ocupacao cbo job cargo role department dept departamento team "
    "product produto producto produit produkt item sku article artikel brand marca make model modelo "
    "store loja tienda shop branch filial agencia agency merchant vendor supplier fornecedor channel canal "
    "campaign plan plano school escola escuela course curso hospital clinic cnes ward doctor medico "
    "physician provider manager mgr gerente agent seller vendedor airport carrier route station origin dest "
    "destination diagnosis diagnostico diag icd cid procedure procedimento drug species especie breed genre "
    "color colour cor language currency source reason motivo disposition resource"
)
PROSE = _set(
    "title titulo titre titel text texto texte description descricao descripcion comment comments "
    "comentario note notes review message mensagem summary headline observacao obs"
)
DATE = _set(
    "date data fecha datum dt day dia jour tag time timestamp ts datetime hora zeit epoch period periodo "
    "competencia month mes mois monat week semana step created"
)
YEAR = _set("year yr ano anno annee jahr jaar")
BIRTH = _set(
    "birth birthdate birthday dob born nasc nascimento dtnasc datanascimento nacimiento nac naissance "
    "geburtsdatum geburtstag geburt geboren nascita geboortedatum aniversario urodzenia founded built"
)
# Dates that lie ahead of a row, or are rewritten later.
LATER = _set(
    "due expiry expiration expires vencimento validade maturity end fim fin next last ultimo ultima updated "
    "modified closed discharge alta death obito"
)
_STEMS = SUBJECT | RECORD | KIND
_KNOWN = _STEMS | KEY | DOCUMENT | NAME | PART_NAME | BIRTH


def plain(text: str) -> str:
    """In lower case, without accents."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)).casefold()


def words(name: object) -> frozenset[str]:
    """`PatientID`, `patient_id` and `patientid` all have the words "patient" and "id"."""
    spaced = plain(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", str(name)))
    return frozenset(part for word in re.findall(r"[^\W\d_]+", spaced) for part in _unglued(word)) - FILLER


def _unglued(word: str) -> tuple[str, ...]:
    for cut in range(2, 0 if word in _KNOWN else min(len(word), 30) - 1):
        pair = word[:cut], word[cut:]
        if _STEMS.intersection(pair) and any(part in KEY or part in NAME for part in pair):
            return pair
    return (word,)
